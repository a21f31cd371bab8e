"""The judge on its tests. Its threshold is set later, so these keep each probability."""

from collections.abc import Sequence
from typing import Any

from ..engine.modeling.devices import Worker
from ..records import VERDICTS, Evidence, JudgedChat, JudgedPair
from .judge import Judge
from .judge_training import share_allowed
from .judging import Judging


def judge_figures(
    judge: Judge, pairs: Sequence[JudgedPair], chats: Sequence[JudgedChat], worker: Worker
) -> dict[str, Any]:
    figures = _on_pairs(judge, pairs, worker) if pairs else {"n": 0}
    return figures | ({"turns": _on_chats(judge, chats, worker)} if chats else {})


def _on_pairs(judge: Judge, pairs: Sequence[JudgedPair], worker: Worker) -> dict[str, Any]:
    probabilities = judge.probabilities([(pair.reply, pair.fact) for pair in pairs], worker)
    contradictions = probabilities[:, VERDICTS.index("contradicted")].tolist()
    return {
        "accuracy": share_allowed(pairs, probabilities.argmax(1).tolist()),
        "chance": max(share_allowed(pairs, [one] * len(pairs)) for one in range(len(VERDICTS))),
        "n": len(pairs),
        **_by_truth(contradictions, [pair.verdict == "contradicted" for pair in pairs]),
    }


def _on_chats(judge: Judge, chats: Sequence[JudgedChat], worker: Worker) -> dict[str, Any]:
    """As a run judges a reply."""
    turns = [[Evidence("turn", *turn) for turn in enumerate(chat.earlier)] for chat in chats]
    replies = [chat.reply for chat in chats]
    found = Judging(judge, worker).contradictions(replies, [[]] * len(chats), turns)
    truths = [chat.is_contradiction for chat in chats]
    return {"n": len(chats), **_by_truth([each.probability for each in found], truths)}


def _by_truth(probabilities: Sequence[float], truths: Sequence[bool]) -> dict[str, list[float]]:
    judged = list(zip(probabilities, truths, strict=True))
    return {
        "contradictions": [probability for probability, truth in judged if truth],
        "others": [probability for probability, truth in judged if not truth],
    }
