"""What the judge learns from."""

from collections.abc import Sequence
from functools import partial
from random import Random

from ..engine.modeling.devices import Worker
from ..errors import InputError
from ..records import CorpusPair, JudgedPair
from ..sampling import lottery_number, sample
from .fitting import Task
from .inputs import Example
from .judge import ALLOWED, Judge
from .recombining import as_in_chat, of_one_speaker, of_strangers, questions_in, through_a_fact
from .settings import ClassifierSettings

FEWEST_PAIRS = 100  # to fine-tune an NLI model on; fewer leave no dev set to stop by
_DEV_SHARE = 0.05
# Of `max_examples`, however large each file is.
_PARTS = {
    "facts": 8,
    "turns": 6,
    "corpus": 5,
    "one speaker": 3,
    "strangers": 1,
    "through a fact": 1,
}


def sample_pairs(pairs: Sequence[JudgedPair], count: int, seed: int) -> list[JudgedPair]:
    return sample(pairs, count, seed, lambda pair: f"{pair.reply}\n{pair.fact}")


def judge_task(
    pairs: Sequence[JudgedPair],
    settings: ClassifierSettings,
    seed: int,
    turns: Sequence[JudgedPair] = (),
    corpus: Sequence[CorpusPair] = (),
) -> Task:
    chance = Random(seed)
    kinds: dict[str, Sequence[JudgedPair]] = {"facts": pairs, "turns": turns, "corpus": corpus}
    if turns:
        kinds["one speaker"] = of_one_speaker(turns)
        kinds["strangers"] = of_strangers(turns, chance)
        kinds["through a fact"] = through_a_fact(pairs, chance)
    parts = sum(_PARTS[kind] for kind, own in kinds.items() if own)
    questions = questions_in(pair.reply for pair in corpus)
    train, dev = list[JudgedPair](), list[JudgedPair]()
    for kind, own in kinds.items():
        drawn = sample_pairs(own, settings.max_examples * _PARTS[kind] // parts, seed)
        # By reply, since one reply is paired with several facts.
        dev += (pair for pair in drawn if lottery_number(pair.reply, seed) < _DEV_SHARE)
        learnt = (pair for pair in drawn if lottery_number(pair.reply, seed) >= _DEV_SHARE)
        train += learnt if kind in ("facts", "corpus") else as_in_chat(learnt, questions, chance)
    if not (train and dev):
        raise InputError(f"{len(train) + len(dev)} pairs are too few to give the judge a dev set")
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
