"""What a reader hands to the filter, and the cleaning that all formats share."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol

from ...records import Turn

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


class Speaker(Protocol):
    """A `Profile`, or a view that cleans each field when it is asked for."""

    @property
    def gender(self) -> str: ...
    @property
    def area(self) -> str: ...
    @property
    def interests(self) -> tuple[str, ...]: ...
    @property
    def sentences(self) -> tuple[str, ...]: ...


class Entry(Protocol):
    """A valid record. Most of a large corpus is dropped, so its text is cleaned on demand."""

    def speakers(self) -> Sequence[Speaker]:
        """Those who say something, in the order in which `clean_turns` numbers them."""

    def clean_turns(self) -> tuple[Turn, ...]: ...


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


def renumber(speakers: Iterable[int]) -> Mapping[int, int]:
    return {speaker: number for number, speaker in enumerate(sorted(set(speakers)))}
