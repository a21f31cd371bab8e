"""Candidate replies and gold scores for exchanges, from one encoding of each dialogue."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..errors import InputError
from ..generator.fit_checks import require_fit
from ..generator.folder import Generator
from ..generator.recurrent import RecurrentGenerator
from ..generator.token_loss import centred, reply_log_probs
from ..modeling.devices import Worker
from ..modeling.products import freeze_projections, frozen, product
from ..records import Candidate, Exchange, Generation, Presence
from .beam_search import Hypothesis, diverse_beam_search
from .cache import BeamCache
from .recurrent_steps import RecurrentSteps
from .settings import DecodingSettings


class Found(NamedTuple):
    """Each list has an entry for each exchange."""

    hypotheses: list[list[Hypothesis]]
    gold_log_probs: list[float]
    gold_lengths: list[int]
    presence_weights: list[list[float]]


class Decoder:
    """Takes over a generator, which cannot train afterwards."""

    def __init__(self, generator: Generator, settings: DecodingSettings, worker: Worker) -> None:
        self.generator: Any = generator.eval().to(worker.device)
        self.settings, self.worker = settings, worker
        if not isinstance(generator, RecurrentGenerator):
            backbone = generator.backbone
            shape = generator.architecture, generator.inputs.lengths, generator.memory
            require_fit(backbone.model_type, backbone.window, *shape, settings.max_tokens)
        with worker.autocast(settings.precision):
            freeze_projections(generator)
            self._output_weight = frozen(centred(generator.output_weight()))

    def generate(
        self, exchanges: Sequence[Exchange], force: Presence | None = None
    ) -> list[Generation]:
        found = zip(exchanges, *self.search(exchanges, force), strict=True)
        return [
            Generation(exchange.id, self._distinct(hypotheses), log_prob, length, tuple(weights))
            for exchange, hypotheses, log_prob, length, weights in found
        ]

    @torch.inference_mode()
    def search(self, exchanges: Sequence[Exchange], force: Presence | None = None) -> Found:
        """All the exchanges together."""
        if force and not self.generator.architecture.can_force(force):
            raise InputError(f"this generator has no weight for the presence {force} to force")
        batch, places = self._pack(exchanges)
        with self.worker.autocast(self.settings.precision):
            encoding = self.generator.encode(batch, force)
            gold = self._gold_log_probs(batch, encoding)
            hypotheses = self._search(batch, encoding)
        weights = (
            [[]] * len(gold) if encoding.presence is None else encoding.presence.exp().tolist()
        )
        lengths = batch.replies.owners.bincount().tolist()
        packed: list[list[Any]] = [hypotheses, gold, lengths, weights]
        return Found(*([column[place] for place in places] for column in packed))

    @torch.inference_mode()
    def gold_log_probs(self, exchanges: Sequence[Exchange]) -> list[float]:
        batch, places = self._pack(exchanges)
        with self.worker.autocast(self.settings.precision):
            gold = self._gold_log_probs(batch, self.generator.encode(batch))
        return [gold[place] for place in places]

    def _pack(self, exchanges: Sequence[Exchange]) -> tuple[Any, list[int]]:
        """The batch, and for each exchange the place of its reply in it."""
        dialogues = list({e.dialogue.id: e.dialogue for e in exchanges}.values())
        turns = [{e.turn for e in exchanges if e.dialogue.id == each.id} for each in dialogues]
        batch = self.generator.pack(self.generator.inputs.encode(dialogues, turns))
        origins = [(dialogues[index].id, turn) for index, turn in batch.replies.origins.tolist()]
        return self.worker.move(batch), [origins.index((e.dialogue.id, e.turn)) for e in exchanges]

    def _gold_log_probs(self, batch: Any, encoding: Any) -> list[float]:
        states = self.generator.reply_states(batch, encoding)
        return reply_log_probs(states, self._output_weight, batch.replies).tolist()

    def _search(self, batch: Any, encoding: Any) -> list[list[Hypothesis]]:
        if isinstance(self.generator, RecurrentGenerator):
            states = RecurrentSteps(self.generator, encoding, self.settings.beams).step
        else:
            states = BeamCache(self.generator, batch, encoding, self.settings).step

        def step(tokens: Tensor, slots: Tensor, parents: Tensor) -> Tensor:
            return product(states(tokens, slots, parents), self._output_weight)

        contexts, boundary = len(batch.replies.positions), self.generator.inputs.boundary
        return diverse_beam_search(step, contexts, boundary, self.settings, self.worker.device)

    def _distinct(self, found: list[Hypothesis]) -> tuple[Candidate, ...]:
        """The likeliest first. Groups can find one text twice, even through different tokens."""
        found = sorted(found, key=lambda hypothesis: -hypothesis.log_prob)
        texts = self.generator.inputs.codec.decode([hypothesis.tokens for hypothesis in found])
        candidates: dict[str, Candidate] = {}
        for text, (tokens, log_prob) in zip(texts, found, strict=True):
            candidates.setdefault(text, Candidate(text, log_prob, len(tokens)))
        return tuple(candidates.values())
