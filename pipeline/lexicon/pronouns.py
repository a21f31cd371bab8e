"""Whom a pronoun stands for."""

import re
from typing import Literal

Side = Literal["robot", "user"]  # the robot speaks

# jieba joins some pronouns to the next character: "我家", "你们", "我要".
_PRONOUN = re.compile(
    r"(?P<robot>(?:i|me|my|mine|myself|im|ive|we|us|our|ours)(?:'|$)|我|俺|咱|本人|人家)"
    r"|(?P<user>(?:you|your|yours|yourself|youre|u|ur|ya)(?:'|$)|你(?!好$)|您(?!好$))"
)


def side_of(word: str) -> Side | None:
    """For a normalised word; None unless it is a pronoun of the first or second person."""
    found = _PRONOUN.match(word)
    return None if found is None else "robot" if found["robot"] else "user"
