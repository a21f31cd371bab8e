"""A trained model as a `Generator` and a `Scorer`, with one encoding of each dialogue."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..engine.compute import ComputeSettings
from ..engine.decoding.beam_search import Hypothesis, diverse_beam_search
from ..engine.decoding.cache import Beams
from ..engine.decoding.settings import DecodingSettings
from ..engine.modeling.backbone import Backbone
from ..engine.modeling.devices import Worker
from ..engine.modeling.int8 import require_int8
from ..engine.modeling.packing import indices
from ..engine.modeling.products import frozen
from ..engine.modeling.recall import Recall
from ..engine.modeling.settings import Precision
from ..engine.training.token_loss import centred
from ..errors import InputError
from ..records import PRESENCES, Candidate, Exchange, Generation, Likelihood, Presence
from ..sampling import within_budget
from .trainable import Trainable

_KEPT_FOR_ONE_TRAINED = 4  # a token's keys and values take far less memory than its activations


class Found(NamedTuple):
    """What the search found for one exchange."""

    hypotheses: list[Hypothesis]
    gold: Likelihood
    presence: list[float]  # its log-probabilities, if the model predicts them
    group_presences: list[int]  # if each beam group wrote under one


class _Packed(NamedTuple):
    batch: Any
    places: list[int]  # for each exchange, that of its reply among the batch's
    lengths: list[int]  # of each exchange's gold reply


class Decoder:
    """Takes over a model, which cannot train afterwards."""

    def __init__(
        self,
        model: Trainable,
        settings: DecodingSettings,
        worker: Worker,
        pass_tokens: int = ComputeSettings.pass_tokens,
    ) -> None:
        lengths = model.inputs.lengths
        max_tokens = lengths.turn + 1 if settings.max_tokens == "auto" else settings.max_tokens
        model.settings.require_window(model.window, lengths, max_tokens)
        self.model, self.worker = model.eval().to(worker.device), worker
        self.settings = replace(settings, max_tokens=max_tokens)
        self._beams = Beams(settings.beams, settings.groups, max_tokens)
        self._budget = pass_tokens * _KEPT_FOR_ONE_TRAINED
        unwritable = model.inputs.reply_codec.unwritable(len(model.output_weight()))
        self._unwritable = indices(unwritable).to(worker.device)
        if in_int8 := settings.precision == "int8":
            require_int8(worker.device)
        self._precision: Precision = (
            "native" if settings.precision == "int8" else settings.precision
        )
        with worker.autocast(self._precision):
            model.freeze(in_int8)
            output_weight = centred(model.output_weight(), model.logit_cap)
            self._output_weight = frozen(output_weight, in_int8, is_output=True)

    @property
    def reads_user(self) -> bool:
        return self.model.settings.reads_user

    def candidates(
        self, exchanges: Sequence[Exchange], force: Presence | None = None
    ) -> list[Generation]:
        parts = self._passes(exchanges, self._beams.count * self._beams.max_tokens)
        return [self._generation(found) for part in parts for found in self.search(part, force)]

    @torch.inference_mode()
    def log_probs(self, exchanges: Sequence[Exchange]) -> list[Likelihood]:
        scored = []
        for part in self._passes(exchanges, 0):
            packed = self._pack(part)
            with self.worker.autocast(self._precision):
                scored += self._score_gold(part, packed, self.model.encode(packed.batch))
        return scored

    @torch.inference_mode()
    def rival_log_probs(self, exchanges: Sequence[Exchange]) -> list[float]:
        """For exchanges that differ only in their reply, which ends the dialogue."""
        scored = []
        for part in self._passes(exchanges, 0):
            examples = self.model.examples([e.dialogue for e in part], [[e.turn] for e in part])
            batch = self.worker.move(self.model.pack_rivals(examples))
            with self.worker.autocast(self._precision):
                encoding = self.model.encode(batch)
                scored += self.model.gold_log_probs(batch, encoding, self._output_weight).tolist()
        return scored

    def keep_last_context(self) -> None:
        """For a conversation: each call then encodes only what the one before did not."""
        for module in self.model.modules():
            if isinstance(module, Backbone):
                module.recall = Recall()

    def _passes(self, exchanges: Sequence[Exchange], written: int) -> Iterator[list[Exchange]]:
        sized = zip(exchanges, self.model.inputs.context_sizes(exchanges), strict=True)
        for part in within_budget(sized, lambda pair: pair[1] + written, self._budget):
            yield [exchange for exchange, _ in part]

    @torch.inference_mode()
    def search(self, exchanges: Sequence[Exchange], force: Presence | None = None) -> list[Found]:
        """All the exchanges together."""
        if force and not self.model.settings.can_force(force):
            raise InputError(f"this generator has no weight for the presence {force} to force")
        settings, packed = self.settings, self._pack(exchanges)
        with self.worker.autocast(self._precision):
            encoding = self.model.encode(packed.batch, force)
            gold = self._score_gold(exchanges, packed, encoding)
            start = self.model.start(packed.batch, encoding, self._beams, force)
            hypotheses = diverse_beam_search(
                lambda *live: start.step(*live).quick_logits(self._output_weight),
                len(set(packed.places)),
                self.model.inputs.boundary,
                settings,
                self.worker.device,
                self._unwritable,
                self.model.inputs.other_ends,
            )

        def rows(values: Tensor | None) -> list[list[Any]]:
            return [[]] * len(hypotheses) if values is None else values.tolist()

        presence, groups = rows(start.presence), rows(start.group_presences)
        return [
            Found(hypotheses[place], own, presence[place], groups[place])
            for place, own in zip(packed.places, gold, strict=True)
        ]

    def _pack(self, exchanges: Sequence[Exchange]) -> _Packed:
        dialogues = {exchange.dialogue.id: exchange.dialogue for exchange in exchanges}
        turns = defaultdict(set)
        for exchange in exchanges:
            turns[exchange.dialogue.id].add(exchange.turn)
        examples = self.model.examples(list(dialogues.values()), list(turns.values()))
        batch = self.model.pack_to_score(examples)
        ids, by_id = list(dialogues), dict(zip(dialogues, examples, strict=True))
        origins = dict.fromkeys((ids[at], turn) for at, turn in batch.replies.origins.tolist())
        places = {origin: place for place, origin in enumerate(origins)}
        return _Packed(
            self.worker.move(batch),
            [places[e.dialogue.id, e.turn] for e in exchanges],
            [len(by_id[e.dialogue.id].targets(e.turn)) for e in exchanges],
        )

    def _score_gold(
        self, exchanges: Sequence[Exchange], packed: _Packed, encoding: Any
    ) -> list[Likelihood]:
        log_probs = self.model.gold_log_probs(packed.batch, encoding, self._output_weight).tolist()
        return [
            Likelihood(exchange.id, log_probs[place], length)
            for exchange, place, length in zip(exchanges, *packed[1:], strict=True)
        ]

    def _generation(self, found: Found) -> Generation:
        """The likeliest first. Groups can find one text twice, even through different tokens."""
        inputs = self.model.inputs
        texts = inputs.reply_codec.decode([each.tokens for each in found.hypotheses])
        candidates = []
        for text, (tokens, log_prob, group) in zip(texts, found.hypotheses, strict=True):
            presence = None
            if found.group_presences:  # log P(presence, reply)
                presence = PRESENCES[found.group_presences[group]]
                log_prob += found.presence[found.group_presences[group]]
            is_cut = tokens[-1] not in (inputs.boundary, *inputs.other_ends)
            candidates.append(Candidate(text, log_prob, len(tokens), None, presence, {}, is_cut))
        distinct: dict[str, Candidate] = {}
        for candidate in sorted(candidates, key=lambda each: -each.log_prob):
            distinct.setdefault(candidate.text, candidate)
        gold, weights = found.gold, tuple(map(math.exp, found.presence))
        return Generation(
            gold.exchange, tuple(distinct.values()), gold.log_prob, gold.length, weights
        )
