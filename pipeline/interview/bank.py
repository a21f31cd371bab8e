"""The interview's slots and wordings, one YAML file a language. The English one explains it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec

from ..records import Language
from ..templates import fill_value
from ..wordings import read_wording_file

Part = Literal["dev", "test"]


@dataclass(frozen=True)
class Value:
    spellings: tuple[str, ...]
    within: tuple[str, ...] = ()  # the names of the wider values that hold it

    @property
    def name(self) -> str:
        return self.spellings[0]


@dataclass(frozen=True)
class Wordings:
    ask: list[str]
    recall: list[str]
    tell: list[str]
    lead: list[str]


@dataclass(frozen=True)
class Slot:
    facts: list[str]
    test: Wordings
    dev: Wordings | None = None
    values: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    stated: str = ""
    fits: str = ""  # a pattern for the value in a corpus's fact, in place of the lists
    unlisted: list[str] = field(default_factory=list)
    topic: str = ""
    thing: str = ""
    is_liking: bool = False  # one can like several of its values, and have one favourite

    def drawn(self) -> list[Value]:
        """The values that profiles get."""
        return [list(_path(text))[-1] for text in self.values]

    def known(self) -> list[Value]:
        """Those, the others, and all that holds them."""
        by_name: dict[str, Value] = {}
        for text in (*self.values, *self.others):
            for value in _path(text):
                by_name.setdefault(value.name, value)
        return list(by_name.values())

    def say(self, template: str, value: str) -> str:
        return fill_value(template, value, thing=self.thing)


@dataclass(frozen=True)
class Frames:
    after_user: list[str]
    leading: list[str]


@dataclass(frozen=True)
class Bank:
    space: str
    opening: list[list[str]]
    small_talk: list[list[str]]
    frames: dict[Part, Frames]
    answers: dict[str, str]
    custom: Slot
    slots: dict[str, Slot]

    def slots_of(self, part: Part) -> dict[str, Slot]:
        return {name: slot for name, slot in self.slots.items() if getattr(slot, part)}


@cache
def bank_of(language: Language) -> Bank:
    return msgspec.convert(read_wording_file(Path(__file__).parent, language), Bank)


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for whole words, also in the plural. Chinese has no spaces to go by."""
    options = sorted(set(spellings), key=lambda spelling: (-len(spelling), spelling))
    words = "|".join(re.escape(spelling).replace(r"\ ", "[ -]") for spelling in options)
    return f"(?<![a-z0-9])({words or '(?!)'})(?:e?s)?(?![a-z0-9]|-eyed| eyes|朋友)"


def _path(text: str) -> Iterator[Value]:
    within: tuple[str, ...] = ()
    for step in text.split(" > "):
        yield (value := Value(tuple(step.split("|")), within))
        within += (value.name,)
