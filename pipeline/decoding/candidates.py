"""Candidate replies and gold scores for exchanges, from one encoding of each dialogue."""

from collections.abc import Sequence

import torch

from ..generator.batches import Batch
from ..generator.model import Encoding, Generator
from ..modeling.devices import Worker
from ..records import Candidate, Exchange, Generation
from .beam_search import Hypothesis, diverse_beam_search
from .cache import BeamCache
from .settings import DecodingSettings


def pack_exchanges(generator: Generator, exchanges: Sequence[Exchange]) -> tuple[Batch, list[int]]:
    """The batch, and for each exchange the place of its reply in it."""
    dialogues = list({exchange.dialogue.id: exchange.dialogue for exchange in exchanges}.values())
    turns = [{e.turn for e in exchanges if e.dialogue.id == dialogue.id} for dialogue in dialogues]
    batch = generator.pack(generator.inputs.encode(dialogues, list(map(list, turns))))
    origins = [(dialogues[index].id, turn) for index, turn in batch.replies.origins.tolist()]
    return batch, [origins.index((exchange.dialogue.id, exchange.turn)) for exchange in exchanges]


def search(
    generator: Generator, batch: Batch, encoding: Encoding, settings: DecodingSettings
) -> list[list[Hypothesis]]:
    generator.backbone.require_window(
        generator.longest_prefix + settings.max_tokens, "generator.lengths and decoding.max_tokens"
    )
    positions = batch.replies.positions
    step = BeamCache(generator, batch, encoding, settings).step
    boundary = generator.inputs.boundary
    return diverse_beam_search(step, len(positions), boundary, settings, positions.device)


@torch.inference_mode()
def generate(
    generator: Generator, exchanges: Sequence[Exchange], settings: DecodingSettings, worker: Worker
) -> list[Generation]:
    """Search for all the exchanges together. The generator must be on the worker's device."""
    batch, places = pack_exchanges(generator, exchanges)
    gold_lengths = batch.replies.owners.bincount().tolist()
    batch = worker.move(batch)
    with worker.autocast(settings.precision):
        encoding = generator.encode(batch)
        gold_log_probs = generator.gold_log_probs(batch, encoding).tolist()
        found = search(generator, batch, encoding, settings)
    logits = encoding.presence_logits
    weights = [()] * len(found) if logits is None else logits.float().softmax(1).tolist()
    return [
        Generation(
            exchange.id,
            _distinct_candidates(generator, found[place]),
            gold_log_probs[place],
            gold_lengths[place],
            tuple(weights[place]),
        )
        for exchange, place in zip(exchanges, places, strict=True)
    ]


def _distinct_candidates(generator: Generator, found: list[Hypothesis]) -> tuple[Candidate, ...]:
    """The likeliest first. Groups can find one text twice, even through different tokens."""
    found = sorted(found, key=lambda hypothesis: -hypothesis.log_prob)
    texts = generator.backbone.codec.decode([hypothesis.tokens for hypothesis in found])
    candidates: dict[str, Candidate] = {}
    for text, hypothesis in zip(texts, found, strict=True):
        candidates.setdefault(text, Candidate(text, hypothesis.log_prob, len(hypothesis.tokens)))
    return tuple(candidates.values())
