"""Grammatical person: whether a stretch of a reply is about its speaker or its hearer."""

from typing import NamedTuple

from ..lexicon.pronouns import Side, side_of
from .search_text import SearchText

_QUESTION_PARTICLES = ("吗", "么", "呢")


class Person(NamedTuple):
    side: Side
    pronoun: str


def person_at(reply: SearchText, position: int) -> Person | None:
    """By the sentence's nearest pronoun before the word, or else its nearest after."""
    sentence = reply.sentence_around(position)
    for index in (*range(position, sentence.start - 1, -1), *range(position + 1, sentence.stop)):
        if side := side_of(word := reply.words[index].text):
            return Person(side, word)
    return None


def is_question(reply: SearchText, position: int) -> bool:
    last = reply.sentence_around(position)[-1]
    marks = reply.marks_after(last)
    return "?" in marks or "？" in marks or reply.words[last].text in _QUESTION_PARTICLES
