"""A whole reply against all that its speaker stands for: a profile, and their earlier turns."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..engine.modeling.devices import Worker
from ..evaluation.verdicts import MAJORITY
from ..records import VERDICTS, Evidence, Exchange, Profile
from ..sampling import chunks
from .judge import Judge

MOST_TURNS = 10  # of the robot's, the latest; so a reply costs no more in a long chat
_ENTAILED, _CONTRADICTED = VERDICTS.index("entailed"), VERDICTS.index("contradicted")
_PAIRS_AT_ONCE = 4096
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![.!?])|(?<=[\u3002\uff01\uff1f])|\n")


class Finding(NamedTuple):
    """The highest probability of a verdict, and what has it."""

    probability: float = 0.0
    evidence: Evidence | None = None


def facts_of(profile: Profile) -> list[Evidence]:
    return [Evidence("fact", index, text) for index, text in enumerate(profile.facts())]


def earlier_turns(exchange: Exchange) -> list[Evidence]:
    """All of the robot's own."""
    turns, robot = enumerate(exchange.history), exchange.reply.speaker
    return [Evidence("turn", index, turn.text) for index, turn in turns if turn.speaker == robot]


class Judging:
    """Each distinct pair is judged once, also over several calls: systems often agree."""

    def __init__(self, judge: Judge, worker: Worker) -> None:
        self.judge, self._worker = judge, worker
        self._known: dict[tuple[str, str], list[float]] = {}

    def entailments(
        self, replies: Sequence[str], facts: Sequence[Sequence[Evidence]]
    ) -> list[Finding]:
        return self._strongest(_ENTAILED, [[reply] for reply in replies], facts)

    def contradictions(
        self,
        replies: Sequence[str],
        facts: Sequence[Sequence[Evidence]],
        turns: Sequence[Sequence[Evidence]],
    ) -> list[Finding]:
        """A sentence that restates a fact is true, whatever else the profile or a turn says.

        The reply's other sentences still count, or adding a fact would excuse any falsehood.
        """
        against = [[*own, *said[-MOST_TURNS:]] for own, said in zip(facts, turns, strict=True)]
        wholes = self._strongest(_CONTRADICTED, [[reply] for reply in replies], against)
        restating = [
            place
            for place, entailed in enumerate(self.entailments(replies, facts))
            if entailed.probability > MAJORITY
        ]
        # Below a half there is no accusation to look into.
        split = [
            _sentences(replies[at]) if wholes[at].probability > MAJORITY else [] for at in restating
        ]
        others = self._not_restating(split, [facts[at] for at in restating])
        rests = self._strongest(_CONTRADICTED, others, [against[at] for at in restating])
        for place, rest in zip(restating, rests, strict=True):
            # Out of its context a sentence can seem worse than it is.
            wholes[place] = rest._replace(
                probability=min(rest.probability, wholes[place].probability)
            )
        return wholes

    def _not_restating(
        self, replies: Sequence[Sequence[str]], facts: Sequence[Sequence[Evidence]]
    ) -> list[list[str]]:
        """Of replies that restate a fact, the sentences that do not."""
        self._learn(replies, facts)
        others = []
        for sentences, own in zip(replies, facts, strict=True):
            entailed = {s: self._highest(_ENTAILED, [s], own).probability for s in sentences}
            highest = max(entailed.values(), default=0.0)
            others.append([s for s, p in entailed.items() if p <= MAJORITY and p < highest])
        return others

    def _strongest(
        self, verdict: int, texts: Sequence[Sequence[str]], against: Sequence[Sequence[Evidence]]
    ) -> list[Finding]:
        self._learn(texts, against)
        return [self._highest(verdict, *pair) for pair in zip(texts, against, strict=True)]

    def _highest(self, verdict: int, texts: Iterable[str], against: Sequence[Evidence]) -> Finding:
        found = (
            Finding(self._known[text, each.text][verdict], each)
            for text in filter(None, texts)  # an empty reply says nothing
            for each in against
        )
        return max(found, key=lambda finding: finding.probability, default=Finding())

    def _learn(self, texts: Sequence[Sequence[str]], against: Sequence[Sequence[Evidence]]) -> None:
        pairs = dict.fromkeys(
            (text, each.text)
            for own, others in zip(texts, against, strict=True)
            for text in filter(None, own)
            for each in others
        )
        for part in chunks([pair for pair in pairs if pair not in self._known], _PAIRS_AT_ONCE):
            self._known.update(
                zip(part, self.judge.probabilities(part, self._worker).tolist(), strict=True)
            )


def _sentences(reply: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(reply) if (sentence := part.strip())]
