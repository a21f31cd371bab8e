"""Which of the two languages a text is in."""

import re

from ..scripts import HAN

_CHINESE_CHARACTER, _LATIN_WORD = re.compile(f"[{HAN}]"), re.compile("[A-Za-z]+")


def is_mostly_chinese(text: str) -> bool:
    """By the units that are scored: Chinese characters against English words."""
    return len(_CHINESE_CHARACTER.findall(text)) > len(_LATIN_WORD.findall(text))
