"""The papers' own figures, from `papers.yaml`."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import msgspec
from ruamel.yaml import YAML


@dataclass(frozen=True)
class PaperColumn:
    metric: str
    name: str
    scale: int
    digits: int


@dataclass(frozen=True)
class PaperTable:
    title: str
    set: str
    rows: dict[str, tuple[str, list[float]]]


@dataclass(frozen=True)
class Paper:
    name: str
    citation: str
    conditions: str
    columns: list[PaperColumn]
    tables: list[PaperTable]
    classifier_accuracy: dict[str, float] = field(default_factory=dict)
    shows_references: bool = False


@cache
def papers() -> list[Paper]:
    content = YAML(typ="safe").load(files(__package__).joinpath("papers.yaml").read_text("utf-8"))
    return msgspec.convert(content["papers"], list[Paper])
