"""The two classifiers that measure replies. Neither ever trains a generator or picks a reply."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..engine.modeling.devices import Worker
from ..engine.modeling.folder import holds_model
from ..evaluation.verdicts import MAJORITY
from ..records import Exchange, Reply
from .judge import judge_replies
from .model import Classifier
from .persona import presence_probabilities


class Measurer:
    def __init__(self, persona: Path, judge: Path, worker: Worker) -> None:
        """A folder with no model in it stands for a classifier that the run has no data for."""
        self._persona, self._judge = (
            Classifier.load(folder) if holds_model(folder) else None for folder in (persona, judge)
        )
        self._worker = worker

    def describe_cuts(self, exchanges: Sequence[Exchange], replies: Sequence[Reply]) -> list[str]:
        """A line for each of the classifiers' limits that cuts anything."""
        texts = [reply.text for reply in replies]
        profiles = list({each.text for e in exchanges for each in e.dialogue.profiles})
        lines = []
        for name, classifier, limit, own in (
            ("persona", self._persona, "reply", texts),
            ("persona", self._persona, "profile", profiles),
            ("judge", self._judge, "reply", texts),
        ):
            ids = classifier.backbone.codec.encode(own) if classifier else []
            if cut := sum(len(each) > getattr(classifier.lengths, limit) for each in ids):  # type: ignore[union-attr]
                lines.append(f"classifiers.{name}.lengths.{limit} cuts {cut:,} of {len(own):,}")
        return lines

    def measure(self, exchanges: Sequence[Exchange], replies: Sequence[Reply]) -> list[Reply]:
        texts, measured = [reply.text for reply in replies], list(replies)
        if self._persona:
            presences = presence_probabilities(self._persona, exchanges, texts, self._worker)
            measured = [
                replace(reply, mention=user + robot)
                for reply, (user, robot, _) in zip(measured, presences, strict=True)
            ]
        if self._judge:
            judged = judge_replies(self._judge, texts, [e.robot for e in exchanges], self._worker)
            measured = [
                replace(reply, entailment=entailment, contradiction=contradiction)
                for reply, (entailment, contradiction) in zip(measured, judged, strict=True)
            ]
            # The user's facts matter only to a reply that states none of the robot's.
            places = [
                place for place, (entailment, _) in enumerate(judged) if entailment <= MAJORITY
            ]
            users, own = (
                [exchanges[place].user for place in places],
                [texts[place] for place in places],
            )
            judged = judge_replies(self._judge, own, users, self._worker)
            for place, (entailment, _) in zip(places, judged, strict=True):
                measured[place] = replace(measured[place], user_entailment=entailment)
        return measured
