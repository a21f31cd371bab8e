"""The persona classifier: whose profile does a reply mention? (paper 1, section IV-B)"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from ..engine.modeling.devices import Worker
from ..errors import InputError
from ..records import PRESENCES, Dialogues, Exchange, Presence, texts_of
from ..sampling import chunks, sample
from .fitting import Task, share_right
from .inputs import Example, Question
from .model import Classifier
from .settings import ClassifierSettings

_RATIO: dict[Presence, int] = {"user": 1, "robot": 1, "none": 3}
_FEWEST_UNITS = 50
_MOST_REPLIES = 16  # of one question, whose attention grows with their square


def persona_task(train: Dialogues, dev: Dialogues, settings: ClassifierSettings, seed: int) -> Task:
    drawn = {
        "train": _draw(train, "train", settings.max_examples, seed),
        "dev": _draw(dev, "dev", settings.max_dev_examples, seed),
    }
    return Task(
        start=partial(Classifier, classes=len(PRESENCES)),
        example=Example,
        train=_questions(drawn["train"]),
        dev=_questions(drawn["dev"]),
        encode=Classifier.encode,
        accuracy=_accuracy,
        family=lambda question: question.exchange.dialogue.id,
        texts=lambda: texts_of(train()),
        sampled={split: [exchange.id for exchange in own] for split, own in drawn.items()},
    )


def persona_figures(
    classifier: Classifier, test: Dialogues, limit: int, seed: int, worker: Worker
) -> dict[str, Any]:
    drawn = _draw(test, "test", limit, seed)
    commonest = max(Counter(exchange.reply.presence for exchange in drawn).values())
    accuracy = _accuracy(classifier, _questions(drawn), worker)
    return {"accuracy": accuracy, "chance": commonest / len(drawn), "n": len(drawn)}


def _accuracy(classifier: Classifier, questions: Sequence[Question], worker: Worker) -> float:
    labels = [label for question in questions for label in question.labels]
    return share_right(classifier.log_probs(classifier.encode(questions), worker), labels)


def presence_probabilities(
    classifier: Classifier, exchanges: Sequence[Exchange], replies: Sequence[str], worker: Worker
) -> list[list[float]]:
    """For each reply, P(user), P(robot) and P(none)."""
    questions = [Question(e, 0, [reply]) for e, reply in zip(exchanges, replies, strict=True)]
    return classifier.log_probs(classifier.encode(questions), worker).exp().tolist()


def _draw(dialogues: Dialogues, split: str, limit: int, seed: int) -> list[Exchange]:
    """As many replies as can be had at 1:1:3."""

    def labelled(presence: Presence) -> Iterator[Exchange]:
        return (e for d in dialogues() for e in d.exchanges() if e.reply.presence == presence)

    unit = max(1, limit // sum(_RATIO.values()))
    drawn = {
        presence: sample(labelled(presence), unit * share, seed, lambda exchange: exchange.id)
        for presence, share in _RATIO.items()
    }
    found = [presence for presence in PRESENCES if drawn[presence]]
    if split == "train" and len(found) < 2:
        raise InputError(
            f"the persona classifier needs replies that mention a profile and replies that do not, "
            f"but every training reply is labelled {found[0]}"
        )
    # A class can be rare, or missing with profiles on one side only. It then falls short.
    unit = max(_FEWEST_UNITS, min(len(drawn[presence]) // _RATIO[presence] for presence in found))
    return [e for presence in PRESENCES for e in drawn[presence][: unit * _RATIO[presence]]]


def _questions(exchanges: Sequence[Exchange]) -> list[Question]:
    """One speaker's replies share a question."""
    by_speaker: defaultdict[tuple[str, int], list[Exchange]] = defaultdict(list)
    for exchange in exchanges:
        by_speaker[exchange.dialogue.id, exchange.reply.speaker].append(exchange)
    return [
        Question(
            own[0], 0, [e.reply.text for e in own], [PRESENCES.index(e.reply.presence) for e in own]
        )
        for replies in by_speaker.values()
        for own in chunks(replies, _MOST_REPLIES)
    ]
