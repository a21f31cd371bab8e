"""What a reply says about one slot: its yes or no, and whose it calls each value that it names."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from ..records import Language
from ..templates import fill
from .bank import Slot, Value, any_of
from .facts import spelling_key, spellings_of
from .grammar import GRAMMARS

Owner = Literal["robot", "user", "asked"]  # asked: whomever the question is about

_LONGEST_REPLY = 4000  # characters; the patterns' time grows faster than a clause's length
_STANCE_SENTENCES = 2  # a later "yes" answers something else


class Claim(NamedTuple):
    value: Value
    owner: Owner
    is_denied: bool
    is_liking: bool  # "I like pizza", which does not make it the favourite
    is_passing: bool  # beside the right value, it is no second answer
    is_bare: bool  # the value with no word of whose it is, which may only repeat the question


class Reading(NamedTuple):
    agrees: bool | None
    claims: list[Claim]
    lacks: bool  # the robot says that it has no such thing
    likewise: bool


class _Clause(NamedTuple):
    text: str
    sentence: int


class Reader:
    def __init__(self, slot: Slot, values: Sequence[Value], language: Language) -> None:
        self._grammar, self._by_spelling = GRAMMARS[language], spellings_of(list(values))
        self._listed = re.compile(any_of(self._by_spelling), re.I)
        self._unlisted = [re.compile(fill(text, topic=slot.topic), re.I) for text in slot.unlisted]
        topic = slot.topic + "|favou?rites?|preferences?" * slot.is_liking
        self._lacks = re.compile(fill(self._grammar.lacks, topic=topic), re.I)

    def read(self, reply: str) -> Reading:
        grammar, clauses = self._grammar, list(self._statements(reply[:_LONGEST_REPLY]))
        stances = (self._stance(text) for text, at in clauses if at < _STANCE_SENTENCES)
        return Reading(
            next((stance for stance in stances if stance is not None), None),
            list(self._claims(clauses)),
            any(self._lacks.search(clause.text) for clause in clauses),
            any(grammar.likewise.search(clause.text) for clause in clauses),
        )

    def _stance(self, clause: str) -> bool | None:
        grammar = self._grammar
        no = grammar.no.search(clause)
        if not (found := no or grammar.yes.search(clause)):
            return None
        before = clause[: found.start()]
        return (
            None
            if grammar.unsure.search(before)
            else bool(no) == bool(grammar.doubt.search(before))
        )

    def _statements(self, reply: str) -> Iterator[_Clause]:
        """The clauses that ask nothing. "You are a pilot, right?" does state something."""
        grammar = self._grammar
        for number, sentence in enumerate(grammar.sentence.findall(grammar.normalise(reply))):
            parts = grammar.clause_break.split(sentence.rstrip(".!?。！？ "))
            clauses = list(filter(None, (grammar.filler.sub("", part.strip()) for part in parts)))
            if sentence.rstrip("!！ ").endswith(("?", "？")):
                asking = (at for at, text in enumerate(clauses) if grammar.question.search(text))
                clauses = clauses[: next(asking, -1)]
            yield from (_Clause(text, number) for text in clauses)

    def _claims(self, clauses: Sequence[_Clause]) -> Iterator[Claim]:
        grammar = self._grammar
        for _, own in groupby(clauses, lambda clause: clause.sentence):
            subject = lead_in = ""  # the latest person, and what stood before a list's first value
            for text, _ in own:
                if grammar.goes_on.search(text):
                    text = f"{subject} {text}"
                mentions = self._mentions(text)
                opening = text[: mentions[0][0]] if mentions else f"{text} "
                if person := grammar.person.search(opening):
                    subject, lead_in = person[0], opening
                for start, end, value in mentions:
                    before, after = text[:start], text[end:]
                    words = len(grammar.word.findall(opening + after))
                    is_short = words <= grammar.few_words
                    if is_short and not person and not grammar.denial.search(lead_in + before):
                        before = lead_in + before
                    if claim := self._claim(value, before, after, words):
                        yield claim

    def _mentions(self, text: str) -> list[tuple[int, int, Value]]:
        listed = [
            (*found.span(), self._by_spelling.get(spelling_key(found[1]), Value((found[1],))))
            for found in self._listed.finditer(text)
        ]
        unlisted = (
            (*found.span(1), Value((found[1],)))
            for pattern in self._unlisted
            for found in pattern.finditer(text)
            if not self._grammar.not_a_value.search(found[1])
        )
        return listed or list(unlisted)[:1]

    def _claim(self, value: Value, before: str, after: str, words: int) -> Claim | None:
        """`words` counts the clause's others."""
        grammar, persons = self._grammar, list(self._grammar.person.finditer(before))
        owner, between, is_doubted = "asked", before, False
        is_foremost = grammar.foremost.search(before + after)
        if person := grammar.person_after.match(after):
            owner, between, is_doubted = (
                str(person.lastgroup),
                "",
                bool(grammar.denial.search(after)),
            )
        elif persons:
            person = persons[-1]
            owner, between = str(person.lastgroup), before[person.end() :]
            is_doubted = bool(grammar.doubt.search(before[: person.start()]))
            if grammar.unsure.search(before[: person.start()]):
                return None
        elif words > grammar.few_words or (grammar.remark.search(after) and not is_foremost):
            return None
        if owner == "other" or grammar.unreal.search(between):
            return None
        is_liking = grammar.liking.search(between) or grammar.liking_after.search(after)
        is_unlisted = spelling_key(value.name) not in self._by_spelling
        return Claim(
            value,
            owner,  # type: ignore[arg-type]
            is_doubted or bool(grammar.denial.search(between)),
            bool(is_liking and not is_foremost),
            bool(grammar.passing.search(between) or (is_unlisted and not is_foremost)),
            not person and not grammar.too.search(before + after),
        )
