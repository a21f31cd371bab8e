"""The consistency judge: does a reply entail or contradict one fact of a profile?"""

from collections.abc import Sequence

from torch import Tensor

from ..errors import InputError
from ..modeling.devices import Worker
from ..records import VERDICTS, JudgedPair, Profile
from ..sampling import lottery_number
from ..training.loop import Run
from .fitting import Fitted, accuracy, fit, start_classifier
from .inputs import Example, encode_pairs
from .model import Classifier
from .settings import ClassifierSettings

_ENTAILED, _CONTRADICTED = VERDICTS.index("entailed"), VERDICTS.index("contradicted")
_DEV_SHARE = 0.05


def train_judge(
    pairs: Sequence[JudgedPair], test: Sequence[JudgedPair], settings: ClassifierSettings, run: Run
) -> Fitted:
    # By reply, since one reply is paired with several facts.
    train = [pair for pair in pairs if lottery_number(pair.reply, run.seed) >= _DEV_SHARE]
    dev = [pair for pair in pairs if lottery_number(pair.reply, run.seed) < _DEV_SHARE]
    for verdict in VERDICTS:
        for name, part in (("training", train), ("test", test)):
            if all(pair.verdict != verdict for pair in part):
                raise InputError(f"none of the judge's {name} pairs is {verdict}")
    if not dev:
        raise InputError(f"{len(pairs)} pairs are too few to give the judge a dev set")

    def texts() -> list[str]:
        return [text for pair in train for text in (pair.reply, pair.fact)]

    def encode(part: Sequence[JudgedPair]) -> list[Example]:
        examples = encode_pairs([(p.reply, p.fact) for p in part], codec, settings.lengths)
        labels = ([VERDICTS.index(pair.verdict)] for pair in part)
        return [e._replace(labels=label) for e, label in zip(examples, labels, strict=True)]

    judge = start_classifier(settings, len(VERDICTS), texts, run.seed)
    codec = judge.backbone.codec
    curve = fit(judge, encode, train, dev[: settings.max_dev_examples], run)
    log_probs = judge.log_probs(encode(test), run.worker)
    labels = [VERDICTS.index(pair.verdict) for pair in test]
    contradictions = log_probs[[label == _CONTRADICTED for label in labels]]
    figures = {
        "accuracy": accuracy(log_probs, labels),
        "n": len(labels),
        # The threshold is set later, on human replies; these say what it then catches.
        "contradictions": [_strongest(row[None]) for row in contradictions],
    }
    return Fitted(judge, curve, figures)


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
