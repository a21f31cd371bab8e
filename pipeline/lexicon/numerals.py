"""The number that a word spells, so that "2", "two" and "两" count as synonyms."""

import re
from decimal import Decimal

_DIGITS = re.compile(r"\d+(\.\d+)?")
_BELOW_TWENTY = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_ORDINAL_DIGITS = re.compile(r"(\d+)(?:st|nd|rd|th)")

_ENGLISH = {
    **{word: number for number, word in enumerate(_BELOW_TWENTY.split())},
    **{word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)},
    **{word: number for number, word in enumerate(_ORDINALS.split(), 1)},
    **{"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9},
}
_CHINESE_DIGITS = {"两": 2, "〇": 0} | {
    digit: number for number, digit in enumerate("零一二三四五六七八九")
}
_CHINESE_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_CHINESE = re.compile(f"[{''.join(_CHINESE_DIGITS | _CHINESE_UNITS)}]+")


def numeral_value(word: str) -> Decimal | int | None:
    """None for a word that is no numeral. An ordinal has its cardinal's value."""
    if _DIGITS.fullmatch(digits := word.replace(",", "")):
        return Decimal(digits)
    if ordinal := _ORDINAL_DIGITS.fullmatch(word):
        return Decimal(ordinal[1])
    return _chinese_value(word) if _CHINESE.fullmatch(word) else _ENGLISH.get(word)


def _chinese_value(word: str) -> int:
    total = pending = 0
    for character in word:
        if character in _CHINESE_DIGITS:
            pending = 10 * pending + _CHINESE_DIGITS[character]
        elif character == "万":  # the one unit that multiplies all that precedes it
            total, pending = (total + pending or 1) * _CHINESE_UNITS[character], 0
        else:
            total, pending = total + (pending or 1) * _CHINESE_UNITS[character], 0
    return total + pending
