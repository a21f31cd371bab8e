"""Candidate replies and gold scores for exchanges, from one encoding of each dialogue."""

from collections.abc import Sequence
from typing import Any

import torch

from ..errors import InputError
from ..generator.fit_checks import require_fit
from ..generator.folder import Generator
from ..generator.recurrent import RecurrentGenerator
from ..generator.token_loss import reply_log_probs
from ..modeling.devices import Worker
from ..records import Candidate, Exchange, Generation, Presence
from .beam_search import Hypothesis, diverse_beam_search
from .cache import BeamCache
from .recurrent_steps import RecurrentSteps
from .settings import DecodingSettings


def pack_exchanges(generator: Generator, exchanges: Sequence[Exchange]) -> tuple[Any, list[int]]:
    """The batch, and for each exchange the place of its reply in it."""
    dialogues = list({exchange.dialogue.id: exchange.dialogue for exchange in exchanges}.values())
    turns = [{e.turn for e in exchanges if e.dialogue.id == dialogue.id} for dialogue in dialogues]
    batch = generator.pack(generator.inputs.encode(dialogues, list(map(list, turns))))
    origins = [(dialogues[index].id, turn) for index, turn in batch.replies.origins.tolist()]
    return batch, [origins.index((exchange.dialogue.id, exchange.turn)) for exchange in exchanges]


def search(
    generator: Generator, batch: Any, encoding: Any, settings: DecodingSettings
) -> list[list[Hypothesis]]:
    if isinstance(generator, RecurrentGenerator):
        step = RecurrentSteps(generator, encoding, settings.beams).step
    else:
        backbone, lengths = generator.backbone, generator.inputs.lengths
        require_fit(
            backbone.model_type,
            backbone.window,
            generator.architecture,
            lengths,
            generator.memory,
            settings.max_tokens,
        )
        step = BeamCache(generator, batch, encoding, settings).step
    positions, boundary = batch.replies.positions, generator.inputs.boundary
    return diverse_beam_search(step, len(positions), boundary, settings, positions.device)


def gold_log_probs(generator: Any, batch: Any, encoding: Any) -> list[float]:
    states = generator.reply_states(batch, encoding)
    return reply_log_probs(states, generator.output_weight(), batch.replies).tolist()


@torch.inference_mode()
def generate(
    generator: Generator,
    exchanges: Sequence[Exchange],
    settings: DecodingSettings,
    worker: Worker,
    force: Presence | None = None,
) -> list[Generation]:
    """Search for all the exchanges together. The generator must be on the worker's device."""
    if force and not generator.architecture.can_force(force):
        raise InputError(f"this generator has no weight for the presence {force} to force")
    batch, places = pack_exchanges(generator, exchanges)
    gold_lengths = batch.replies.owners.bincount().tolist()
    batch = worker.move(batch)
    with worker.autocast(settings.precision):
        encoding = generator.encode(batch, force)
        gold = gold_log_probs(generator, batch, encoding)
        found = search(generator, batch, encoding, settings)
    weights = [()] * len(found) if encoding.presence is None else encoding.presence.exp().tolist()
    return [
        Generation(
            exchange.id,
            _distinct_candidates(generator, found[place]),
            gold[place],
            gold_lengths[place],
            tuple(weights[place]),
        )
        for exchange, place in zip(exchanges, places, strict=True)
    ]


def _distinct_candidates(generator: Generator, found: list[Hypothesis]) -> tuple[Candidate, ...]:
    """The likeliest first. Groups can find one text twice, even through different tokens."""
    found = sorted(found, key=lambda hypothesis: -hypothesis.log_prob)
    texts = generator.inputs.codec.decode([hypothesis.tokens for hypothesis in found])
    candidates: dict[str, Candidate] = {}
    for text, hypothesis in zip(texts, found, strict=True):
        candidates.setdefault(text, Candidate(text, hypothesis.log_prob, len(hypothesis.tokens)))
    return tuple(candidates.values())
