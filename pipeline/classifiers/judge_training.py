"""What the judge learns from."""

from collections.abc import Sequence
from functools import partial

from ..engine.modeling.devices import Worker
from ..errors import InputError
from ..records import CorpusPair, JudgedPair
from ..sampling import lottery_number, sample
from .fitting import Task
from .inputs import Example
from .judge import ALLOWED, Judge
from .settings import ClassifierSettings

FEWEST_PAIRS = 100  # to fine-tune an NLI model on; fewer leave no dev set to stop by
_DEV_SHARE = 0.05


def sample_pairs(pairs: Sequence[JudgedPair], count: int, seed: int) -> list[JudgedPair]:
    return sample(pairs, count, seed, lambda pair: f"{pair.reply}\n{pair.fact}")


def judge_task(
    pairs: Sequence[JudgedPair],
    settings: ClassifierSettings,
    seed: int,
    turns: Sequence[JudgedPair] = (),
    corpus: Sequence[CorpusPair] = (),
) -> Task:
    """The three kinds of pairs get equal shares of `max_examples`, however large their files."""
    kinds = [own for own in (pairs, turns, corpus) if own]
    share = settings.max_examples // len(kinds)
    drawn = [pair for own in kinds for pair in sample_pairs(own, share, seed)]
    # By reply, since one reply is paired with several facts.
    train = [pair for pair in drawn if lottery_number(pair.reply, seed) >= _DEV_SHARE]
    dev = [pair for pair in drawn if lottery_number(pair.reply, seed) < _DEV_SHARE]
    if not (train and dev):
        raise InputError(f"{len(drawn)} pairs are too few to give the judge a dev set")
    sampled = {
        split: list({pair.exchange for pair in own if isinstance(pair, CorpusPair)})
        for split, own in (("train", train), ("dev", dev))
    }
    return Task(
        start=partial(Judge.start, settings=settings),
        example=Example,
        train=train,
        dev=dev,
        encode=_encode,
        accuracy=_accuracy,
        family=lambda pair: pair.reply,
        texts=lambda: (text for pair in train for text in (pair.reply, pair.fact)),
        sampled=sampled if corpus else None,
    )


def _encode(judge: Judge, pairs: Sequence[JudgedPair]) -> list[Example]:
    examples = judge.encode_pairs([(pair.reply, pair.fact) for pair in pairs])
    labels = ([list(ALLOWED).index(pair.verdict)] for pair in pairs)
    return [e._replace(labels=label) for e, label in zip(examples, labels, strict=True)]


def _accuracy(judge: Judge, pairs: Sequence[JudgedPair], worker: Worker) -> float:
    verdicts = judge.probabilities([(pair.reply, pair.fact) for pair in pairs], worker).argmax(1)
    return share_allowed(pairs, verdicts.tolist())


def share_allowed(pairs: Sequence[JudgedPair], verdicts: Sequence[int]) -> float:
    """The share of these verdicts, by their place in `VERDICTS`, that are right."""
    right = (ALLOWED[pair.verdict][own] for pair, own in zip(pairs, verdicts, strict=True))
    return sum(right) / len(pairs)
