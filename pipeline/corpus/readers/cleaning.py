"""The cleaning of text and profiles that all formats share."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import msgspec

from ...records import Profile

_PLACE_SEPARATOR = re.compile("[,，]")
_TAG_SEPARATOR = re.compile(r"[;；,，、|\n]")
_SENTENCE_SEPARATOR = re.compile(r"[|\n]")
_WRITTEN_LIST = re.compile(r"""\s*\[\s*(['"].*['"]\s*)?\]\s*""", re.DOTALL)
_GENDERS = {
    **dict.fromkeys(["male", "m", "man", "男", "男性"], "male"),
    **dict.fromkeys(["female", "f", "woman", "女", "女性"], "female"),
}
_OTHER_PLACE = "其他"
# Ideographs, with the punctuation that is set without spaces among them.
_CHINESE = (
    "[\u2014-\u2026\u3001-\u303f\u3400-\u9fff\uf900-\ufaff\uff01-\uff65\U00020000-\U0003ffff]"
)
_SEGMENTATION_SPACE = re.compile(f" (?<={_CHINESE} )(?={_CHINESE})")


# Every key is optional, so a mistyped one would otherwise pass for a missing value.
class Attributes(msgspec.Struct, forbid_unknown_fields=True):
    """A profile as users write it."""

    gender: str | None = None
    area: str | None = None
    interests: list[str] | str | None = None
    sentences: list[str] | str | None = None


GivenProfile = Attributes | list[str] | str | None  # text alone is sentences


def clean_profile(given: GivenProfile) -> Profile:
    if not isinstance(given, Attributes):
        given = Attributes(sentences=given)
    return Profile(
        clean_gender(given.gender),
        ", ".join(filter(None, map(collapse_spaces, _PLACE_SEPARATOR.split(given.area or "")))),
        clean_items(_listed(given.interests, _TAG_SEPARATOR)),
        clean_items(_listed(given.sentences, _SENTENCE_SEPARATOR)),
    )


def _listed(items: list[str] | str | None, separator: re.Pattern[str]) -> list[str]:
    if not isinstance(items, str):
        return items or []
    if not _WRITTEN_LIST.fullmatch(items):
        return separator.split(items)
    try:
        return msgspec.json.decode(items, type=list[str])
    except msgspec.DecodeError:
        pass  # pandas writes a list into a cell as Python does
    try:
        return msgspec.convert(ast.literal_eval(items.strip()), list[str])
    except (ValueError, SyntaxError, MemoryError, RecursionError, msgspec.ValidationError):
        raise ValueError(f"{items[:40]!r} is not a list of quoted texts") from None


def collapse_spaces(text: str) -> str:
    return " ".join(text.split())


def join_segments(text: str) -> str:
    """Word-segmented Chinese as people write it."""
    return _SEGMENTATION_SPACE.sub("", collapse_spaces(text))


@lru_cache(maxsize=4096)
def clean_weibo_area(loc: str | None) -> str:
    return ", ".join(place for place in (loc or "").split() if place != _OTHER_PLACE)


def clean_items(items: Iterable[str]) -> tuple[str, ...]:
    """Interests or sentences, without blanks and repeats."""
    return tuple(dict.fromkeys(filter(None, map(" ".join, map(str.split, items)))))


@lru_cache(maxsize=256)
def clean_gender(gender: str | None) -> str:
    return _GENDERS.get(unicodedata.normalize("NFKC", gender or "").strip().lower().rstrip("."), "")
