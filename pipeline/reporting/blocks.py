"""The parts that a report is made of. The page and its Markdown twin each render them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..records import Exchange
from .charts import Chart
from .dag import Dag

ABSENT = "-"


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class Tiles:
    figures: Sequence[tuple[str, str]]  # a value, and what it counts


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
class Charts:
    """Only the page draws these, so a table with their figures follows them."""

    charts: Sequence[Chart]


@dataclass(frozen=True)
class Context:
    """Corpus text, of which the Markdown twin gives only the id."""

    exchange: Exchange
    sets: Sequence[str]
    replies: Table  # generated text and numbers only


@dataclass(frozen=True)
class Explorer:
    """The searchable view, which only the page has."""

    contexts: Sequence[Context]
    candidates: Sequence[object]  # for each context, as `templates/page.js` reads them


Block = Paragraph | Tiles | Table | Charts | Dag | Context | Explorer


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
