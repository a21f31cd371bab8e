"""Pairs of turns that follow from the given pairs.

If all contradictions came from one corpus and all else from another, the judge would learn to
tell the corpora apart. These put each corpus's wording on the other side too.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

from ..records import JudgedPair

_QUESTION = re.compile(r"[^.!?]{8,60}\?")
_FIRST_PERSON = re.compile(r"\b(i|me|my|mine|we|our)\b", re.IGNORECASE)
_ASKING_SHARE = 1 / 3
_MOST_AGREEING = 2  # for each reply that contradicts a fact


def of_one_speaker(turns: Sequence[JudgedPair]) -> list[JudgedPair]:
    """Two earlier turns that one reply contradicts share a topic, and agree with each other."""
    return [
        JudgedPair(later, earlier, "consistent")
        for own in _grouped(
            (p.reply, p.fact) for p in turns if p.verdict == "contradicted"
        ).values()
        for earlier, later in pairwise(own)
    ]


def of_strangers(turns: Sequence[JudgedPair], chance: Random) -> list[JudgedPair]:
    """A reply that was written to contradict does not contradict just anything."""
    shuffled = chance.sample(turns, len(turns))
    return [
        JudgedPair(first.reply, second.fact, "consistent")
        for first, second in pairwise(shuffled)
        if first.reply != second.reply and first.fact != second.fact
    ]


def through_a_fact(pairs: Sequence[JudgedPair], chance: Random) -> list[JudgedPair]:
    """A reply that contradicts a fact contradicts any reply that entails it."""
    agreeing = _grouped((p.fact, p.reply) for p in pairs if p.verdict == "entailed")
    return [
        JudgedPair(pair.reply, other, "contradicted")
        for pair in pairs
        if pair.verdict == "contradicted" and (others := agreeing.get(pair.fact))
        for other in chance.sample(others, min(_MOST_AGREEING, len(others)))
    ]


def questions_in(texts: Iterable[str]) -> list[str]:
    """Those that say nothing of their speaker."""
    found = (question.strip() for text in texts for question in _QUESTION.findall(text))
    return [question for question in dict.fromkeys(found) if not _FIRST_PERSON.search(question)]


def as_in_chat(
    pairs: Iterable[JudgedPair], questions: Sequence[str], chance: Random
) -> Iterator[JudgedPair]:
    """Either turn may come first, and go on to a question. Neither changes a contradiction."""

    def said(turn: str) -> str:
        asks = questions and chance.random() < _ASKING_SHARE
        return f"{turn} {chance.choice(questions)}" if asks else turn

    for pair in pairs:
        if pair.verdict in ("contradicted", "consistent"):
            reply, fact = chance.sample([pair.reply, pair.fact], 2)
            yield JudgedPair(said(reply), said(fact), pair.verdict)
        else:
            yield pair


def _grouped(entries: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, text in dict.fromkeys(entries):
        groups[key].append(text)
    return groups
