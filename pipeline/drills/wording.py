"""The drills' wording, one YAML file a language. The English one explains it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from ..records import Language
from ..wordings import read_wording_file


@dataclass(frozen=True)
class Relation:
    facts: list[str]
    ask: list[str]
    tell: list[str]
    stock: dict[str, list[str]] = field(default_factory=dict)
    said_as: dict[str, str] = field(default_factory=dict)
    is_exclusive: bool = True  # one value rules the others out, so that they can be denied
    is_proper: bool = False  # its values take a capital


@dataclass(frozen=True)
class Wording:
    turned: list[tuple[str, str]]
    reserved: str
    recall: list[str]
    open: list[str]
    after_user: list[str]
    leading: list[str]
    answer: list[str]
    agree: list[str]
    deny: list[str]
    relations: dict[str, Relation]

    @classmethod
    def read(cls, language: Language) -> "Wording":
        return msgspec.convert(read_wording_file(Path(__file__).parent, language), cls)

    def turn(self, text: str) -> str:
        """From the first person to the second, and the other way."""
        others, pattern = self._turns
        return pattern.sub(lambda found: others[found[0]], text)

    def is_reserved(self, text: str) -> bool:
        return bool(re.search(self.reserved.replace(" ", ""), text))

    @cached_property
    def _turns(self) -> tuple[dict[str, str], re.Pattern[str]]:
        others = {a: b for pair in self.turned for a, b in (pair, pair[::-1])}
        return others, re.compile(f"(?<![a-z'])(?:{'|'.join(others)})(?![a-z'])")
