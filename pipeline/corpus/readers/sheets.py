"""Finding a table's header, whatever stands above it, and reading rows by column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import msgspec

from ...errors import InputError
from .cells import Grid, MisquotedError, container_of, read_titled_grids
from .entry import Identified, Record, broken
from .sections import held_out_mark

ROWS_ABOVE_HEADER = 30
_MAX_COLUMNS = 1024


@dataclass(frozen=True)
class Layout:
    name: str
    headers: Mapping[str, Sequence[str]]  # what each column may be called, best first
    required: Sequence[str]
    one_of: Sequence[str] = ()  # at least one of these is required as well

    def positions(self, cells: Sequence[str]) -> dict[str, int]:
        folded = list(map(_fold, cells[:_MAX_COLUMNS]))
        found: dict[str, int] = {}
        for column, headers in self.headers.items():
            for header in filter(folded.__contains__, map(_fold, headers)):
                if folded.index(header) not in found.values():
                    found[column] = folded.index(header)
                    break
        return found

    def missing(self, found: Mapping[str, int]) -> list[str]:
        names = {column: repr(headers[0]) for column, headers in self.headers.items()}
        missing = [names[column] for column in self.required if column not in found]
        if self.one_of and not any(column in found for column in self.one_of):
            missing.append(" or ".join(names[column] for column in self.one_of))
        return missing


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: dict[str, str]
    fault: str = ""


class RowError(ValueError):
    def __init__(self, row: Row, cause: str) -> None:
        super().__init__(cause)
        self.row = row


@dataclass(frozen=True)
class Sheet:
    layout: Layout
    place: str  # goes before a row's number in messages
    rows: Iterator[Row]
    title: str  # in a workbook
    headers: Mapping[str, str]  # of the columns that are read, as the file has them

    def records(self, read_cells: Callable[[Mapping[str, str]], Identified]) -> Iterator[Record]:
        """For a layout with a whole dialogue in each row."""
        for row in self.rows:
            try:
                if row.fault:
                    raise ValueError(row.fault)
                yield row.number, read_cells(row.cells)
            except ValueError as error:
                yield self.broken(row, str(error))

    def dialogues(self, limit: int | None) -> dict[str | int, list[Row]]:
        """A dialogue's rows may lie anywhere, so all are read, or those of `limit` dialogues."""
        dialogues: dict[str | int, list[Row]] = {}
        for row in self.rows:
            key = row.cells["dialogue"] or row.number
            if key not in dialogues and len(dialogues) == limit:
                break
            dialogues.setdefault(key, []).append(row)
        return dialogues

    def broken(self, row: Row, cause: str) -> Record:
        content = msgspec.json.encode(row.cells)
        return row.number, broken(f"{self.place} {row.number}", content, ValueError(cause))


def open_sheets(
    path: Path, layouts: Sequence[Layout], otherwise: str, ignored: Counter[str]
) -> tuple[list[Sheet], list[str]]:
    """The tables with the header of a layout, and the titles of other sheets that are not empty.

    `otherwise` says what else the file may be. Reading the rows adds to `ignored`.
    """
    container = container_of(path)
    sheets: list[Sheet] = []
    others: list[str] = []
    seen: list[tuple[int, list[str]]] = []
    for title, grid in read_titled_grids(path):
        place = f"{path}, {'line' if container == 'text' else 'row'}"
        place = f"{path}, sheet {title}, row" if sheets else place
        above = 0
        with suppress(MisquotedError):
            for number, cells in islice(grid, ROWS_ABOVE_HEADER + 1):
                if layout := next((x for x in layouts if not x.missing(x.positions(cells))), None):
                    found = layout.positions(cells)
                    _refuse_twins(f"{place} {number}", cells, found)
                    rows = _read_rows(grid, cells, found, above, ignored)
                    headers = {column: cells[at].strip() for column, at in found.items()}
                    sheets.append(Sheet(layout, place, rows, title, headers))
                    break
                seen.append((number, cells[:_MAX_COLUMNS]))
                above += any(map(str.strip, cells))
            else:
                others += [title] if title and above else []
        if sheets and container != "xlsx":
            break
    if sheets:
        best = min((sheet.layout for sheet in sheets), key=layouts.index)
        others += [sheet.title for sheet in sheets if sheet.layout is not best]
        return [sheet for sheet in sheets if sheet.layout is best], others

    def lacks(cells: list[str]) -> list[str]:
        return layouts[0].missing(layouts[0].positions(cells))

    # The row most like a header: a title has fewer than three cells.
    number, cells = min(
        seen, key=lambda row: (len(lacks(row[1])), sum(map(bool, row[1])) < 3), default=(1, [])
    )
    raise InputError(
        f"{place} {max(number, 1)}: {otherwise}. As a table's header, "
        f"{', '.join(cells)[:200]!r} lacks the column {' and '.join(lacks(cells))}; "
        "`filter.columns`, or `check --column`, gives a column another name"
    )


def column_kind(header: str) -> str:
    """Under which the cells of a column that is not read are counted."""
    return f"column {header[:40]}"


def _refuse_twins(place: str, header: list[str], positions: Mapping[str, int]) -> None:
    folded = list(map(_fold, header))
    for position in positions.values():
        if folded.count(folded[position]) > 1:
            raise InputError(f"{place}: two columns are named {header[position]!r}")


def _read_rows(
    grid: Grid, header: list[str], positions: Mapping[str, int], above: int, ignored: Counter[str]
) -> Iterator[Row]:
    ignored.update(["row above the header"] * above)
    width, read = len(header), set(positions.values())
    unread = {
        at: column_kind(name.strip() or str(at + 1))
        for at, name in enumerate(header)
        if at not in read
    }
    for number, cells in grid:
        if cells == header or not any(map(str.strip, cells)):
            continue  # joined exports repeat the header
        cells += [""] * (width - len(cells))
        for at, kind in unread.items():
            if cells[at].strip():
                ignored[held_out_mark(header[at].strip(), cells[at]) or kind] += 1
        named = {column: cells[position].strip() for column, position in positions.items()}
        if any(map(str.strip, cells[width:])):
            fault = f"{len(cells)} cells under {width} headers; is a text missing its quotes?"
            yield Row(number, named, fault)
        else:
            yield Row(number, named)


def _fold(header: str) -> str:
    return re.sub(r"[\s_.:*\ufeff-]+", "", unicodedata.normalize("NFKC", header)).casefold()
