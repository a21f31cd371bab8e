"""The two classifiers that measure replies. Neither ever trains a generator or picks a reply."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..modeling.devices import Worker
from ..records import Exchange, Reply
from .judge import judge_replies
from .model import Classifier
from .persona import presence_probabilities


class Instruments:
    def __init__(self, persona: Path, judge: Path, worker: Worker) -> None:
        self._persona, self._judge = Classifier.load(persona), Classifier.load(judge)
        self._worker = worker

    def measure(self, exchanges: Sequence[Exchange], replies: Sequence[Reply]) -> list[Reply]:
        texts, robots = [reply.text for reply in replies], [e.robot for e in exchanges]
        presences = presence_probabilities(self._persona, exchanges, texts, self._worker)
        judged = judge_replies(self._judge, texts, robots, self._worker)
        return [
            replace(reply, mention=user + robot, entailment=entailed, contradiction=contradicted)
            for reply, (user, robot, _), (entailed, contradicted) in zip(
                replies, presences, judged, strict=True
            )
        ]
