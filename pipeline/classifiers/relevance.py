"""The relevance classifier: does a reply belong with these profiles and turns? (eq. 29, 30)"""

import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from ..errors import InputError
from ..modeling.devices import Worker
from ..records import Dialogues, Exchange, Generation, texts_of
from ..sampling import sample
from .fitting import Lessons
from .inputs import Question
from .model import Classifier
from .settings import ClassifierSettings

_RELEVANT = 1
_TRAINING_NEGATIVES, _TEST_NEGATIVES = 7, 19


def relevance_lessons(
    train: Dialogues, dev: Dialogues, settings: ClassifierSettings, seed: int
) -> Lessons:
    drawn = {
        "train": relevance_questions(
            train, "train", settings.max_examples, _TRAINING_NEGATIVES, seed
        ),
        "dev": relevance_questions(
            dev, "dev", settings.max_dev_examples, _TRAINING_NEGATIVES, seed
        ),
    }
    return Lessons(
        classes=2,
        train=drawn["train"],
        dev=drawn["dev"],
        encode=Classifier.encode,
        accuracy=lambda model, asked, worker: _measure(model, asked, 1, worker)["accuracy"],
        family=lambda question: question.exchange.dialogue.id,
        texts=lambda: texts_of(train()),
        ranks=True,
        # The false replies come from the same sample.
        sampled={split: [q.exchange.id for q in own] for split, own in drawn.items()},
    )


def relevance_figures(
    classifier: Classifier, test: Dialogues, limit: int, seed: int, worker: Worker
) -> dict[str, Any]:
    questions = relevance_questions(test, "test", limit, _TEST_NEGATIVES, seed)
    without, with_last = (_measure(classifier, questions, hidden, worker) for hidden in (1, 0))
    return {
        "accuracy": without["accuracy"],  # paper 1 measures it on Z
        "hits_at_1": with_last["hits_at_1"],  # ConvAI2 measures it on the whole context
        "without_last_turn": without,
        "with_last_turn": with_last,
        "n": len(questions),
    }


def _measure(
    classifier: Classifier, questions: Sequence[Question], hidden_turns: int, worker: Worker
) -> dict[str, float]:
    asked = [q._replace(turns_seen=q.exchange.turn - hidden_turns) for q in questions]
    log_probs = classifier.log_probs(classifier.encode(asked), worker)
    margins = (log_probs[:, _RELEVANT] - log_probs[:, 1 - _RELEVANT]).view(len(questions), -1)
    true, false = margins[:, 0], margins[:, 1:]
    return {
        "accuracy": ((true > 0).double().mean() + (false <= 0).double().mean()).item() / 2,
        "hits_at_1": (true > false.amax(1)).double().mean().item(),  # a tie is a miss
    }


def score_candidates(
    classifier: Classifier,
    exchanges: Sequence[Exchange],
    generations: Sequence[Generation],
    worker: Worker,
) -> list[Generation]:
    """Add log P_rel(Y, Z), where Z is both profiles and the history without its last turn."""
    questions = [
        Question(exchange, exchange.turn - 1, [c.text for c in generation.candidates])
        for exchange, generation in zip(exchanges, generations, strict=True)
    ]
    scores = iter(classifier.log_probs(classifier.encode(questions), worker)[:, _RELEVANT].tolist())
    return [
        replace(g, candidates=tuple(replace(c, relevance=next(scores)) for c in g.candidates))
        for g in generations
    ]


def relevance_questions(
    dialogues: Dialogues, split: str, limit: int, negatives: int, seed: int
) -> list[Question]:
    """The true reply first, then others'. Half see the last turn, so one model scores both ways."""
    every = (exchange for dialogue in dialogues() for exchange in dialogue.exchanges())
    exchanges = sample(every, limit, seed, lambda exchange: exchange.id)
    chance = random.Random(seed)
    questions = []
    for exchange in exchanges:
        others = (chance.choice(exchanges) for _ in range(100 * negatives))
        strangers = (
            other.reply.text
            for other in others
            if other.dialogue is not exchange.dialogue and other.reply.text != exchange.reply.text
        )
        replies = [exchange.reply.text, *islice(strangers, negatives)]
        if len(replies) <= negatives:
            raise InputError(
                f"the relevance classifier needs replies from other dialogues, "
                f"and {split} has too few dialogues"
            )
        labels = [_RELEVANT] + [1 - _RELEVANT] * negatives
        questions.append(Question(exchange, exchange.turn - chance.randrange(2), replies, labels))
    return questions
