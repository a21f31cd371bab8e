"""The consistency judge: does a reply entail or contradict one fact of a profile?"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from torch import Tensor

from ..engine.modeling.devices import Worker
from ..errors import InputError
from ..records import VERDICTS, JudgedPair, Profile
from ..sampling import lottery_number, sample
from .fitting import Task, share_right
from .inputs import Example, encode_pairs
from .model import Classifier
from .settings import ClassifierSettings

_ENTAILED, _CONTRADICTED = VERDICTS.index("entailed"), VERDICTS.index("contradicted")
_DEV_SHARE = 0.05


def sample_pairs(pairs: Sequence[JudgedPair], count: int, seed: int) -> list[JudgedPair]:
    return sample(pairs, count, seed, lambda pair: f"{pair.reply}\n{pair.fact}")


def judge_task(pairs: Sequence[JudgedPair], settings: ClassifierSettings, seed: int) -> Task:
    pairs = sample_pairs(pairs, settings.max_examples, seed)
    # By reply, since one reply is paired with several facts.
    train = [pair for pair in pairs if lottery_number(pair.reply, seed) >= _DEV_SHARE]
    dev = [pair for pair in pairs if lottery_number(pair.reply, seed) < _DEV_SHARE]
    if not dev:
        raise InputError(f"{len(pairs)} pairs are too few to give the judge a dev set")
    return Task(
        start=partial(Classifier, classes=len(VERDICTS)),
        example=Example,
        train=train,
        dev=dev,
        encode=_encode,
        accuracy=lambda judge, part, worker: judge_figures(judge, part, worker)["accuracy"],
        family=lambda pair: pair.reply,
        texts=lambda: (text for pair in train for text in (pair.reply, pair.fact)),
    )


def judge_figures(judge: Classifier, pairs: Sequence[JudgedPair], worker: Worker) -> dict[str, Any]:
    examples = _encode(judge, pairs)
    log_probs, labels = judge.log_probs(examples, worker), [e.labels[0] for e in examples]
    contradictions = log_probs[[label == _CONTRADICTED for label in labels]]
    return {
        "accuracy": share_right(log_probs, labels),
        "n": len(labels),
        # The threshold is set later, on human replies; these say what it then catches.
        "contradictions": [_strongest(row[None]) for row in contradictions],
    }


def _encode(judge: Classifier, pairs: Sequence[JudgedPair]) -> list[Example]:
    texts = [(pair.reply, pair.fact) for pair in pairs]
    examples = encode_pairs(texts, judge.backbone.codec, judge.lengths)
    labels = ([VERDICTS.index(pair.verdict)] for pair in pairs)
    return [e._replace(labels=label) for e, label in zip(examples, labels, strict=True)]


def judge_replies(
    judge: Classifier, replies: Sequence[str], profiles: Sequence[Profile], worker: Worker
) -> list[tuple[float, float]]:
    """For each reply, its strongest entailment and contradiction of any fact of its profile."""
    rows: dict[tuple[str, str], int] = {}  # each distinct pair is judged once
    asked = [
        [rows.setdefault((reply, fact), len(rows)) for fact in profile.facts()]
        for reply, profile in zip(replies, profiles, strict=True)
    ]
    if not rows:
        return [(0.0, 0.0)] * len(asked)
    examples = encode_pairs(list(rows), judge.backbone.codec, judge.lengths)
    log_probs = judge.log_probs(examples, worker)
    return [_strongest(log_probs[own]) if own else (0.0, 0.0) for own in asked]


def _strongest(log_probs: Tensor) -> tuple[float, float]:
    highest = log_probs.amax(0).exp().tolist()
    return highest[_ENTAILED], highest[_CONTRADICTED]
