"""The demo's wording, one YAML file a language. The English one explains the notation."""

import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from ..records import Language
from ..wordings import read_wording_file

_HELD_OUT_MARK = "~ "
_ALTERNATIVES = re.compile(r"<(.*?)>")
_SLOT = re.compile(r"\{(.*?)\}")


@dataclass(frozen=True, slots=True)
class Phrasing:
    templates: tuple[str, ...]  # one for each choice among its alternative words
    slots: frozenset[str]  # such as "my.city"
    is_held_out: bool

    def fill(self, rng: Random, **roles: object) -> str:
        return rng.choice(self.templates).format_map(roles)


@dataclass(frozen=True, slots=True)
class Topic:
    subject: str
    weight: int
    position: str  # "first", "last" or "any"
    prompts: tuple[Phrasing, ...]
    replies: tuple[Phrasing, ...]
    denials: tuple[Phrasing, ...]
    reactions: tuple[Phrasing, ...]


@dataclass(frozen=True, slots=True)
class Edge:
    relation: str
    start: str  # a language and a word: "en/film"
    end: str
    weight: float


@dataclass(frozen=True, slots=True)
class Wording:
    language: Language
    space: str
    region_of: dict[str, str]  # by city
    category_of: dict[str, str]  # by interest
    persons_of: dict[str, list[str]]  # by gender
    title_of: dict[str, str]  # by gender
    topics: tuple[Topic, ...]
    training_topics: tuple[Topic, ...]  # the same without the held-out phrasings
    edges: tuple[Edge, ...]


def read_wording(language: Language) -> Wording:
    content = read_wording_file(Path(__file__).parent, language)
    genders, topics = content["genders"].items(), content["topics"].items()
    return Wording(
        language=language,
        space=content["space"],
        region_of=_group_of(content["regions"]),
        category_of=_group_of(content["interests"]),
        persons_of={gender: words["persons"] for gender, words in genders},
        title_of={gender: words["title"] for gender, words in genders},
        topics=tuple(_topic(name, entry, with_held_out=True) for name, entry in topics),
        training_topics=tuple(_topic(name, entry, with_held_out=False) for name, entry in topics),
        edges=tuple(
            Edge(group["relation"], start, end, group["weight"])
            for group in content["conceptnet"]
            for start, end in map(str.split, group["pairs"])
        ),
    )


def _group_of(groups: dict[str, list[str]]) -> dict[str, str]:
    return {member: group for group, members in groups.items() for member in members}


def _topic(name: str, entry: dict[str, Any], with_held_out: bool) -> Topic:
    def phrasings(key: str) -> tuple[Phrasing, ...]:
        parsed = map(_phrasing, entry.get(key, ()))
        return tuple(phrasing for phrasing in parsed if with_held_out or not phrasing.is_held_out)

    return Topic(
        subject=entry.get("subject", name),
        weight=entry.get("weight", 1),
        position=entry.get("position", "any"),
        prompts=phrasings("prompts"),
        replies=phrasings("replies"),
        denials=phrasings("denials"),
        reactions=phrasings("reactions"),
    )


def _phrasing(line: str) -> Phrasing:
    pieces = _ALTERNATIVES.split(line.removeprefix(_HELD_OUT_MARK))
    choices = product(*(piece.split("|") for piece in pieces))
    return Phrasing(
        templates=tuple(map("".join, choices)),
        slots=frozenset(_SLOT.findall(line)),
        is_held_out=line.startswith(_HELD_OUT_MARK),
    )
