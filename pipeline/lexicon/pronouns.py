"""Whom a pronoun stands for."""

import re
from typing import Literal

Side = Literal["robot", "user"]  # the robot speaks

PRONOUNS: dict[Side, list[str]] = {
    "robot": ["i", "me", "my", "mine", "we", "our", "我", "俺"],
    "user": ["you", "your", "yours", "u", "ur", "你", "您"],
}
# Forms that are rarer, or that a single token does not tell from the start of another word.
_FURTHER_FORMS: dict[Side, list[str]] = {
    "robot": ["myself", "im", "ive", "us", "ours", "咱", "本人", "人家"],
    "user": ["yourself", "youre", "ya"],
}
_GREETINGS = ("你好", "您好")

# jieba joins some pronouns to the next character: "我家", "你们", "我要".
_PATTERNS = {
    side: re.compile(
        "|".join(f"{w}('|$)" if w.isascii() else w for w in own + _FURTHER_FORMS[side])
    )
    for side, own in PRONOUNS.items()
}


def side_of(word: str) -> Side | None:
    """For a normalised word; None unless it is a pronoun of the first or second person."""
    sides = (side for side, pattern in _PATTERNS.items() if pattern.match(word))
    return None if word in _GREETINGS else next(sides, None)
