"""The two classifiers that measure replies. Neither ever trains a generator or picks a reply."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..engine.modeling.devices import Worker
from ..engine.modeling.folder import holds_model
from ..evaluation.verdicts import MAJORITY
from ..records import Exchange, Reply
from .judge import Judge
from .judging import MOST_TURNS, Judging, earlier_turns, facts_of
from .model import Classifier
from .persona import presence_probabilities


class Measurer:
    def __init__(self, persona: Path, judge: Path, worker: Worker) -> None:
        """A folder with no model in it stands for a classifier that the run has no data for."""
        self._persona = Classifier.load(persona) if holds_model(persona) else None
        self._judging = Judging(Judge.load(judge), worker) if holds_model(judge) else None
        self._worker = worker

    def describe_cuts(self, exchanges: Sequence[Exchange], replies: Sequence[Reply]) -> list[str]:
        """A line for each of the classifiers' limits that cuts anything."""
        texts = [reply.text for reply in replies]
        profiles = list({each.text for e in exchanges for each in e.dialogue.profiles})
        lines = []
        for name, classifier, limit, own in (
            ("persona", self._persona, "reply", texts),
            ("persona", self._persona, "profile", profiles),
            ("judge", self._judging.judge if self._judging else None, "reply", texts),
        ):
            ids = classifier.backbone.codec.encode(own) if classifier else []
            if cut := sum(len(each) > getattr(classifier.lengths, limit) for each in ids):  # type: ignore[union-attr]
                lines.append(f"classifiers.{name}.lengths.{limit} cuts {cut:,} of {len(own):,}")
        if self._judging and (cut := sum(len(earlier_turns(e)) > MOST_TURNS for e in exchanges)):
            lines.append(
                f"the judge reads the robot's latest {MOST_TURNS} turns, "
                f"which leaves out older ones for {cut:,} of {len(exchanges):,} replies"
            )
        return lines

    def measure(self, exchanges: Sequence[Exchange], replies: Sequence[Reply]) -> list[Reply]:
        texts, measured = [reply.text for reply in replies], list(replies)
        if self._persona:
            presences = presence_probabilities(self._persona, exchanges, texts, self._worker)
            measured = [
                replace(reply, mention=user + robot)
                for reply, (user, robot, _) in zip(measured, presences, strict=True)
            ]
        return _judged(self._judging, exchanges, measured) if self._judging else measured


def _judged(
    judging: Judging, exchanges: Sequence[Exchange], replies: Sequence[Reply]
) -> list[Reply]:
    texts, facts = [reply.text for reply in replies], [facts_of(e.robot) for e in exchanges]
    entailed = judging.entailments(texts, facts)
    contradicted = judging.contradictions(texts, facts, list(map(earlier_turns, exchanges)))
    # The user's facts matter only to a reply that states none of the robot's.
    users = [
        facts_of(exchange.user) if found.probability <= MAJORITY else []
        for exchange, found in zip(exchanges, entailed, strict=True)
    ]
    borrowed = judging.entailments(texts, users)
    return [
        replace(
            reply,
            entailment=own.probability,
            entails=own.evidence,
            contradiction=against.probability,
            contradicts=against.evidence,
            user_entailment=user.probability if own.probability <= MAJORITY else None,
        )
        for reply, own, against, user in zip(replies, entailed, contradicted, borrowed, strict=True)
    ]
