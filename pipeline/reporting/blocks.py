"""The parts that a report is made of. The page and its Markdown twin each render them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .charts import Chart
from .dag import Dag

ABSENT = "-"


class Private(str):
    """A text that only the page shows, such as the name of a user's own file."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Literal["plain", "headline", "warning", "note"] = "plain"


@dataclass(frozen=True)
class Cell:
    text: str
    notes: Sequence[str] = ()
    bar: tuple[float, float] | None = None  # from and to, as shares of the column's width
    dot: float | None = None  # on the same scale


@dataclass(frozen=True)
class Column:
    name: str
    notes: Sequence[str] = ()
    is_text: bool = False
    is_quoted: bool = False  # a paper's figures, not ours
    meaning: str = ""
    direction: int = 0  # as `names.direction` gives it

    @property
    def heading(self) -> str:
        return self.name + {1: "↑", -1: "↓", 0: ""}[self.direction]

    @property
    def explanation(self) -> str:
        better = {1: "Higher", -1: "Lower", 0: "Neither way"}[self.direction]
        return self.meaning and f"{self.meaning}. {better} is better."


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]  # the first names the row
    rows: Sequence[Sequence[Cell | str]]
    note: str = ""
    is_folded: bool = False  # the page shows it on request

    @property
    def cells(self) -> list[list[Cell]]:
        return [
            [Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in self.rows
        ]


@dataclass(frozen=True)
class Standing:
    system: str
    shares: Mapping[str, float]  # of the interview's verdicts, from the best to the worst
    interval: Sequence[float]  # of the first
    note: str


@dataclass(frozen=True)
class Standings:
    """Only the page draws them. The first table of the results has their figures."""

    rows: Sequence[Standing]


@dataclass(frozen=True)
class Charts:
    """Only the page draws these, so a table with their figures follows them."""

    charts: Sequence[Chart]


@dataclass(frozen=True)
class Listing:
    """Replies and corpus text to search, which only the page has."""

    name: str  # `templates/NAME.js` draws it
    filters: Mapping[str, Sequence[object]]  # for a field of its entries, the values to offer
    content: Mapping[str, Any]


Block = Paragraph | Table | Standings | Charts | Dag | Listing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    language: str  # of the corpus; the report's own words are English
    opening: Sequence[Block]
    sections: Sequence[Section]


def text_columns(*names: str) -> list[Column]:
    return [Column(name, is_text=True) for name in names]


def number_columns(*names: str) -> list[Column]:
    return [Column(name) for name in names]


def number(value: float | None, form: str = ".3f") -> str:
    return ABSENT if value is None else format(value, form)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
