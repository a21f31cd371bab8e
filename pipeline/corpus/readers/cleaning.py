"""The cleaning of text and profiles that all formats share."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import msgspec

from ...records import Profile
from ...scripts import HAN
from .character_cards import describe_character, is_card

_PLACE_SEPARATOR = re.compile("[,，]")
_TAG_SEPARATOR = re.compile(r"[;；,，、|\n]")
_SENTENCE_SEPARATOR = re.compile(r"[|\n]")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|Mt|vs)\.)(?<!\bMrs\.)(?<!\b(?:e\.g|i\.e)\.)\s"
    r"|(?<=[。！？])(?![。！？”」])|\n"
)
_BULLET = re.compile(r"^[^\S\n]*([-*•]|[0-9]{1,2}[.)])[^\S\n]", re.MULTILINE)
_WRITTEN_LIST = re.compile(r"""\s*\[\s*(['"].*['"]\s*)?\]\s*""", re.DOTALL)
_GENDERS = {
    **dict.fromkeys(["male", "m", "man", "男", "男性"], "male"),
    **dict.fromkeys(["female", "f", "woman", "女", "女性"], "female"),
}
_OTHER_PLACE = "其他"
# Ideographs, with the punctuation that is set without spaces among them.
_CHINESE = f"[\u2014-\u2026\u3001-\u303f{HAN}\uf900-\ufaff\uff01-\uff65\U00020000-\U0003ffff]"
_SEGMENTATION_SPACE = re.compile(f" (?<={_CHINESE} )(?={_CHINESE})")


# Every key is optional, so a mistyped one would otherwise pass for a missing value.
class Attributes(msgspec.Struct, forbid_unknown_fields=True):
    """A profile as users write it."""

    gender: str | None = None
    area: str | None = None
    interests: list[str] | str | None = None
    sentences: list[str] | str | None = None


# A mapping is `Attributes` or a character card. Text alone is sentences.
GivenProfile = dict[str, Any] | list[str] | str | None


def clean_profile(given: GivenProfile | Attributes) -> Profile:
    if isinstance(given, dict):
        if is_card(given):
            return Profile(sentences=split_sentences(describe_character(given)))
        given = msgspec.convert(given, Attributes)
    elif not isinstance(given, Attributes):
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


def clean_text(text: str) -> str:
    """A turn with single spaces between its words. Line breaks and indents stay."""
    if "\n" not in text and "\r" not in text:
        return collapse_spaces(text)
    lines = text.strip().splitlines()
    return "\n".join(
        (line[: len(line) - len(line.lstrip(" \t"))] + collapse_spaces(line)).rstrip()
        for line in lines
    )


def split_sentences(prose: str) -> tuple[str, ...]:
    """A profile's facts, from a system message or a character's description."""
    return clean_items(_SENTENCE_END.split(_BULLET.sub("", prose)))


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
