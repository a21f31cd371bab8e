"""What the relevance classifier learns from and is tested on (paper 1, eq. 29 and 30)."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any

import torch

from ...classifiers import inputs as classifier_inputs
from ...classifiers.fitting import Task
from ...classifiers.inputs import Question
from ...classifiers.settings import ClassifierSettings
from ...engine.modeling.devices import Worker
from ...errors import InputError
from ...records import Dialogue, Dialogues, Exchange, texts_of
from ...sampling import chunks, sample
from .inputs import Example
from .joint import FALSE, TRAINING_FALSE_REPLIES, TRUE, Joint, about_z, joint_log_odds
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


def joint_task(train: Dialogues, dev: Dialogues, settings: ClassifierSettings, seed: int) -> Task:
    drawn = {
        "train": _replies(train, settings.max_examples, seed),
        "dev": _replies(dev, settings.max_dev_examples, seed),
    }

    def questions(split: str) -> list[Question]:
        replies = with_false_replies(drawn[split], TRAINING_FALSE_REPLIES, seed, split)
        labels = [TRUE] + [FALSE] * TRAINING_FALSE_REPLIES
        return [about_z(e, own, labels) for e, own in zip(drawn[split], replies, strict=True)]

    return Task(
        start=partial(Joint, classes=2),
        example=classifier_inputs.Example,
        train=questions("train"),
        dev=questions("dev"),
        encode=Joint.encode,
        accuracy=lambda model, items, worker: _figures(
            model, [question.exchange for question in items], seed, worker
        )["accuracy"],
        family=lambda question: question.exchange.dialogue.id,
        texts=lambda: texts_of(train()),
        sampled={split: [exchange.id for exchange in own] for split, own in drawn.items()},
    )


def _replies(dialogues: Dialogues, limit: int, seed: int) -> list[Exchange]:
    every = (Exchange(dialogue, turn) for dialogue in dialogues() for turn in dialogue.targets())
    return sample(every, limit, seed, lambda exchange: exchange.id)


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
    model: Matcher | Joint, test: Dialogues, limit: int, seed: int, worker: Worker
) -> dict[str, Any]:
    return _figures(model, _replies(test, limit, seed), seed, worker)


def _figures(
    model: Matcher | Joint, exchanges: Sequence[Exchange], seed: int, worker: Worker
) -> dict[str, Any]:
    replies = with_false_replies(exchanges, FALSE_REPLIES, seed)
    if isinstance(model, Joint):  # it never reads the last turn
        log_odds = joint_log_odds(model, exchanges, replies, worker)
        figures = rank_figures(log_odds.view(len(exchanges), -1))
        return {"accuracy": figures["accuracy"], "without_last_turn": figures, "n": len(exchanges)}
    log_odds, _ = model.match(exchanges, replies, worker)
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


def with_false_replies(
    exchanges: Sequence[Exchange], count: int, seed: int, split: str = "its test"
) -> list[list[str]]:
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
        raise InputError(_TOO_FEW.format(split))
    return replies
