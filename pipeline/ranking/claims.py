"""What a reply says of its own speaker, held against both profiles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..lexicon.pronouns import side_of
from ..lexicon.stems import content_stems
from ..lexicon.words import split_words
from ..records import Language, Profile

_CLAUSE = re.compile(r"[^.,;!?。，；！？]+[?？]?")
_DENIAL = re.compile(r"(not?|never|cannot|.*n't|hates?|dislikes?|allergic)$|不|没|讨厌")
# "I love" and "I hate" say how a clause stands to its topic, and are no topic themselves.
_STANCES = {"love", "enjoy", "favorit", "favourit", "hate", "dislik", "喜欢", "爱", "讨厌"}


class _Statement(NamedTuple):
    topics: set[str]  # the stems of its content words
    denies: bool


class ClaimChecker:
    def __init__(self, robot: Profile, user: Profile, language: Language) -> None:
        self._language = language
        self._facts = [self._statement(split_words(fact, language)) for fact in robot.facts()]
        self._known = {topic for fact in self._facts for topic in fact.topics}
        self._users = self._statement(split_words(user.text, language)).topics

    def signals(self, reply: str) -> dict[str, float]:
        claims = list(self._claims(reply))
        reversals = (
            any(claim.topics & fact.topics and claim.denies != fact.denies for fact in self._facts)
            for claim in claims
        )
        new = {topic for claim in claims for topic in claim.topics} - self._known
        return {
            "inventions": len(new),
            "borrowings": len(new & self._users),
            "reversals": sum(reversals),
        }

    def _claims(self, reply: str) -> Iterator[_Statement]:
        """The clauses that are in the first person and ask nothing."""
        for clause in _CLAUSE.findall(reply):
            words = split_words(clause, self._language)
            if "robot" in map(side_of, words) and not clause.endswith(("?", "？")):
                yield self._statement(words)

    def _statement(self, words: list[str]) -> _Statement:
        topics = content_stems(words, self._language) - _STANCES
        return _Statement(topics, any(map(_DENIAL.match, words)))
