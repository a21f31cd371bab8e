"""Grammatical person: whether a stretch of a reply is about its speaker or its hearer."""

import re
from typing import Literal, NamedTuple

from .search_text import SearchText

Side = Literal["robot", "user"]

# jieba joins some pronouns to the next character: "我家", "你们", "我要".
_PRONOUN = re.compile(
    r"(?P<robot>(?:i|me|my|mine|myself|im|ive|we|us|our|ours)(?:'|$)|我|俺|咱|本人|人家)"
    r"|(?P<user>(?:you|your|yours|yourself|youre|u|ur|ya)(?:'|$)|你(?!好$)|您(?!好$))"
)
_QUESTION_PARTICLES = ("吗", "么", "呢")


class Person(NamedTuple):
    side: Side
    pronoun: str


def person_at(reply: SearchText, position: int) -> Person | None:
    """By the sentence's nearest pronoun before the word, or else its nearest after."""
    sentence = reply.sentence_around(position)
    for index in (*range(position, sentence.start - 1, -1), *range(position + 1, sentence.stop)):
        if found := _PRONOUN.match(word := reply.words[index].text):
            return Person("robot" if found["robot"] else "user", word)
    return None


def is_question(reply: SearchText, position: int) -> bool:
    last = reply.sentence_around(position)[-1]
    marks = reply.marks_after(last)
    return "?" in marks or "？" in marks or reply.words[last].text in _QUESTION_PARTICLES
