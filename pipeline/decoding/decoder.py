"""Candidate replies and gold scores for exchanges, from one encoding of each dialogue."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..errors import InputError
from ..generator.branched_layout import pack_branched
from ..generator.fit_checks import require_fit
from ..generator.folder import Generator
from ..generator.recurrent import RecurrentGenerator
from ..generator.token_loss import centred, logits, reply_log_probs
from ..modeling.devices import Worker
from ..modeling.products import freeze_projections, frozen
from ..records import PRESENCES, Candidate, Exchange, Generation, Presence
from .beam_search import Hypothesis, diverse_beam_search
from .cache import BeamCache, Contexts
from .pointer_steps import PointerSteps
from .recurrent_steps import RecurrentSteps
from .settings import DecodingSettings


class Found(NamedTuple):
    """Each list has an entry for each exchange."""

    hypotheses: list[list[Hypothesis]]
    gold_log_probs: list[float]
    gold_lengths: list[int]
    presence_weights: list[list[float]]
    group_presences: list[list[int]]  # that each beam group wrote under; empty unless branched


class Decoder:
    """Takes over a generator, which cannot train afterwards."""

    def __init__(self, generator: Generator, settings: DecodingSettings, worker: Worker) -> None:
        self.generator: Any = generator.eval().to(worker.device)
        self.settings, self.worker = settings, worker
        # A branched generator packs each gold reply once for each presence.
        self._is_branched = generator.architecture.kind == "branched"
        self._copies = len(PRESENCES) if self._is_branched else 1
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
            Generation(e.id, self._distinct(hypotheses, groups), log_prob, length, tuple(weights))
            for e, hypotheses, log_prob, length, weights, groups in found
        ]

    @torch.inference_mode()
    def search(self, exchanges: Sequence[Exchange], force: Presence | None = None) -> Found:
        """All the exchanges together."""
        if force and not self.generator.architecture.can_force(force):
            raise InputError(f"this generator has no weight for the presence {force} to force")
        batch, places = self._pack(exchanges)
        with self.worker.autocast(self.settings.precision):
            encoding = self.generator.encode(batch, force)
            gold = self._score_gold(batch, encoding)
            groups = self._group_presences(encoding) if self._is_branched else None
            hypotheses = self._search(batch, encoding, groups, force)
        nothing: list[list[Any]] = [[]] * len(hypotheses)
        presence = None if encoding.presence is None else encoding.presence[:: self._copies]
        if presence is not None and groups is not None:  # log P(presence, reply)
            hypotheses = [
                [each._replace(log_prob=each.log_prob + priors[each.group]) for each in own]
                for own, priors in zip(hypotheses, presence.gather(1, groups).tolist(), strict=True)
            ]
        weights = nothing if presence is None else presence.exp().tolist()
        packed: list[Any] = [
            hypotheses,
            *gold,
            weights,
            nothing if groups is None else groups.tolist(),
        ]
        return Found(*([column[place] for place in places] for column in packed))

    @torch.inference_mode()
    def score_gold(self, exchanges: Sequence[Exchange]) -> list[tuple[float, int]]:
        """Each gold reply's log-probability and its number of tokens."""
        batch, places = self._pack(exchanges)
        with self.worker.autocast(self.settings.precision):
            log_probs, lengths = self._score_gold(batch, self.generator.encode(batch))
        return [(log_probs[place], lengths[place]) for place in places]

    def _pack(self, exchanges: Sequence[Exchange]) -> tuple[Any, list[int]]:
        """The batch, and for each exchange the place of its reply in it."""
        dialogues = list({e.dialogue.id: e.dialogue for e in exchanges}.values())
        turns = [{e.turn for e in exchanges if e.dialogue.id == each.id} for each in dialogues]
        encoded = self.generator.inputs.encode(dialogues, turns)
        if self._is_branched:
            batch = pack_branched(encoded, every_presence=True)
        else:
            batch = self.generator.pack(encoded)
        origins = batch.replies.origins[:: self._copies].tolist()
        places = {(dialogues[index].id, turn): at for at, (index, turn) in enumerate(origins)}
        return self.worker.move(batch), [places[e.dialogue.id, e.turn] for e in exchanges]

    def _score_gold(self, batch: Any, encoding: Any) -> tuple[list[float], list[int]]:
        states, copies = self.generator.reply_states(batch, encoding), self._copies
        boosts = self.generator.reply_boosts(batch, encoding, states) if self._is_branched else None
        log_probs = reply_log_probs(states, self._output_weight, batch.replies, boosts)
        if self._is_branched:  # summed over presence, so the label plays no part
            log_probs = (log_probs.view(-1, copies) + encoding.presence[::copies]).logsumexp(1)
        return log_probs.tolist(), batch.replies.owners.bincount()[::copies].tolist()

    def _group_presences(self, encoding: Any) -> Tensor:
        """[contexts, groups]: the possible presences in turn, the likeliest first."""
        presence = encoding.presence[:: self._copies]
        groups = torch.arange(self.settings.groups, device=presence.device)
        possible = presence.isfinite().sum(1, keepdim=True)  # one, if it is forced
        return presence.argsort(dim=1, descending=True, stable=True).gather(1, groups % possible)

    def _search(
        self, batch: Any, encoding: Any, groups: Tensor | None, force: Presence | None
    ) -> list[list[Hypothesis]]:
        settings, replies = self.settings, batch.replies
        positions, views = replies.positions[:: self._copies], replies.views[:: self._copies]
        pointer = None
        if isinstance(self.generator, RecurrentGenerator):
            states = RecurrentSteps(self.generator, encoding, settings.beams).step
        else:
            size = settings.beams // settings.groups
            presences = None if groups is None else groups.repeat_interleave(size, 1)
            contexts = Contexts(positions, views, presences)
            states = BeamCache(self.generator, contexts, encoding, settings).step
            if presences is not None:
                sources = encoding.sources.at(slice(None, None, self._copies))
                pointer = PointerSteps(self.generator.pointer, sources, presences, force)

        def step(tokens: Tensor, slots: Tensor, parents: Tensor) -> Tensor:
            live = states(tokens, slots, parents)
            boosts = pointer.step(live, tokens, slots, parents) if pointer else None
            return logits(live, self._output_weight, boosts)

        boundary = self.generator.inputs.boundary
        return diverse_beam_search(step, len(positions), boundary, settings, self.worker.device)

    def _distinct(self, found: list[Hypothesis], groups: Sequence[int]) -> tuple[Candidate, ...]:
        """The likeliest first. Groups can find one text twice, even through different tokens."""
        found = sorted(found, key=lambda hypothesis: -hypothesis.log_prob)
        texts = self.generator.inputs.codec.decode([hypothesis.tokens for hypothesis in found])
        candidates: dict[str, Candidate] = {}
        for text, (tokens, log_prob, group) in zip(texts, found, strict=True):
            presence = PRESENCES[groups[group]] if groups else None
            candidates.setdefault(text, Candidate(text, log_prob, len(tokens), presence=presence))
        return tuple(candidates.values())
