"""What the relevance classifier learns from and is tested on (paper 1, eq. 29 and 30)."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import torch

from ...classifiers.fitting import Task
from ...classifiers.settings import ClassifierSettings
from ...engine.modeling.devices import Worker
from ...errors import InputError
from ...records import Dialogue, Dialogues, Exchange, texts_of
from ...sampling import chunks, sample
from .inputs import Example
from .matcher import Matcher

_MOST_REPLIES = 16  # of one example, since a step compares all its texts with all its replies
FALSE_REPLIES = 19
_TOO_FEW = "the relevance classifier needs replies from other dialogues, and {} has too few"


def relevance_task(
    train: Dialogues, dev: Dialogues, settings: ClassifierSettings, seed: int
) -> Task:
    if settings.training.batch_size < 2:
        raise InputError(_TOO_FEW.format("a batch of one"))
    drawn = {
        "train": list(_stretches(train, "train", settings.max_examples, seed)),
        "dev": list(_stretches(dev, "dev", settings.max_dev_examples, seed)),
    }
    return Task(
        start=Matcher,
        example=Example,
        train=drawn["train"],
        dev=drawn["dev"],
        encode=lambda model, items: [
            model.encode(own, [[exchange.reply.text] for exchange in own]) for own in items
        ],
        accuracy=lambda model, items, worker: _figures(
            model, list(chain.from_iterable(items)), seed, worker
        )["accuracy"],
        family=lambda stretch: stretch[0].dialogue.id,
        texts=lambda: texts_of(train()),
        sampled={split: [e.id for e in chain.from_iterable(own)] for split, own in drawn.items()},
    )


def _stretches(dialogues: Dialogues, split: str, limit: int, seed: int) -> Iterator[list[Exchange]]:
    """Whole dialogues by lot until they hold `limit` replies, and at least two."""
    drawn = sample(
        filter(Dialogue.targets, dialogues()), max(2, limit), seed, lambda dialogue: dialogue.id
    )
    if len(drawn) < 2:
        raise InputError(_TOO_FEW.format(split))
    for number, dialogue in enumerate(drawn):
        if limit <= 0 and number >= 2:
            return
        limit -= len(exchanges := [Exchange(dialogue, turn) for turn in dialogue.targets()])
        yield from chunks(exchanges, _MOST_REPLIES)


def relevance_figures(
    matcher: Matcher, test: Dialogues, limit: int, seed: int, worker: Worker
) -> dict[str, Any]:
    every = (Exchange(dialogue, turn) for dialogue in test() for turn in dialogue.targets())
    return _figures(matcher, sample(every, limit, seed, lambda e: e.id), seed, worker)


def _figures(
    matcher: Matcher, exchanges: Sequence[Exchange], seed: int, worker: Worker
) -> dict[str, Any]:
    replies = with_false_replies(exchanges, FALSE_REPLIES, seed)
    log_odds, _ = matcher.match(exchanges, replies, worker)
    without, with_last = (rank_figures(own.view(len(exchanges), -1)) for own in log_odds.T)
    return {
        "accuracy": without["accuracy"],  # paper 1 measures it on Z
        "hits_at_1": with_last["hits_at_1"],  # ConvAI2 measures it on the whole context
        "without_last_turn": without,
        "with_last_turn": with_last,
        "n": len(exchanges),
    }


def rank_figures(log_odds: torch.Tensor) -> dict[str, float]:
    """From [contexts, replies], the true reply first."""
    true, false = log_odds[:, 0], log_odds[:, 1:]
    return {
        "accuracy": ((true > 0).double().mean() + (false <= 0).double().mean()).item() / 2,
        "hits_at_1": (true > false.amax(1)).double().mean().item(),  # a tie is a miss
    }


def with_false_replies(exchanges: Sequence[Exchange], count: int, seed: int) -> list[list[str]]:
    """For each exchange its true reply, and then those of others from other dialogues."""
    chance = random.Random(seed)

    def strangers(exchange: Exchange) -> Iterable[str]:
        others = (chance.choice(exchanges) for _ in range(100 * count))
        return (
            other.reply.text
            for other in others
            if other.dialogue is not exchange.dialogue and other.reply.text != exchange.reply.text
        )

    replies = [[exchange.reply.text, *islice(strangers(exchange), count)] for exchange in exchanges]
    if any(len(own) <= count for own in replies):
        raise InputError(_TOO_FEW.format("its test"))
    return replies
