"""The ratings in returned sheets, matched to the key by each row's item id."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .criteria import CRITERIA, Rating
from .grids import Grid, folded, read_grids
from .key import Key

_ITEM, _REPLY = "item", "reply"


class Cell(NamedTuple):
    rater: int
    code: str
    criterion: str


def read_answers(paths: Iterable[Path], key: Key) -> dict[Cell, Rating]:
    """Blank cells are left out. A rating found twice, as in a copy of a sheet, counts once."""
    found: dict[Cell, tuple[Rating, str]] = {}
    for place, cell, rating in _ratings(paths, key):
        earlier, earlier_place = found.setdefault(cell, (rating, place))
        if earlier != rating:
            raise InputError(
                f"{place}: rater {cell.rater} gives {cell.criterion} {rating}, but {earlier} for "
                f"the same item in {earlier_place}; keep one version of each rater's sheet"
            )
    return {cell: rating for cell, (rating, _) in found.items()}


def _ratings(paths: Iterable[Path], key: Key) -> Iterator[tuple[str, Cell, Rating]]:
    items = {item.id_for(rater): (rater, item) for item in key.items for rater in key.raters}
    replies = {folded(item.reply) for item in key.items}
    for place, row in (entry for path in paths for entry in _rows(path, key.criteria)):
        if not (given := [name for name in key.criteria if folded(row[name])]):
            continue
        if not (item_id := folded(row[_ITEM])):
            raise InputError(f"{place}: ratings without an item id; restore it or delete the row")
        if item_id not in items:
            raise InputError(
                f"{place}: item {row[_ITEM]!r:.40} is not in the key; delete the row if it is "
                f"not a reply's, else the id was edited or the sheet is from another export"
            )
        rater, item = items[item_id]
        # An edited reply does no harm, but another item's shows that the columns came apart.
        if (shown := folded(row.get(_REPLY, ""))) in replies and shown != folded(item.reply):
            raise InputError(
                f"{place}: the reply is not that of item {item_id}; "
                f"some columns were sorted or moved without the others"
            )
        for name in given:
            yield place, Cell(rater, item.code, name), _rating(row[name], name, place)


def _rows(path: Path, criteria: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str]]]:
    has_header = False
    for tab, grid in read_grids(path, _ITEM).items():
        for place, row in _rows_under_headers(tab, grid, criteria):
            has_header = True
            if row:
                yield place, row
    if not has_header:
        raise InputError(
            f"{path}: no header row with {_ITEM} and {', '.join(criteria)}; "
            f"if this is not a rating sheet, move it out of the folder"
        )


def _rows_under_headers(
    tab: str, grid: Grid, criteria: tuple[str, ...]
) -> Iterator[tuple[str, dict[str, str]]]:
    """A header, of which sheets pasted together have several, comes as an empty row."""
    columns: dict[str, int] = {}
    above = ""
    for number, row in enumerate(grid, 1):
        place, cells = f"{tab}, row {number}", list(map(folded, row))
        if _ITEM in cells and any(folded(name) in cells for name in criteria):
            if above:
                raise InputError(f"{above}: an item above the header; move the header to the top")
            columns = _columns(cells, criteria, place)
            yield place, {}
        elif columns:
            yield place, {name: row[at] if at < len(row) else "" for name, at in columns.items()}
        elif any(re.fullmatch(r"r\d+-[0-9a-f]+", cell) for cell in cells):
            above = above or place


def _columns(header: list[str], criteria: tuple[str, ...], place: str) -> dict[str, int]:
    for name in (_ITEM, *criteria):
        if (count := header.count(folded(name))) != 1:
            raise InputError(f"{place}: the header needs one {name} column, and has {count}")
    wanted = (_ITEM, _REPLY, *criteria)
    return {name: header.index(folded(name)) for name in wanted if folded(name) in header}


def _rating(text: str, criterion: str, place: str) -> Rating:
    choices = {str(choice): choice for choice in CRITERIA[criterion].choices}
    word = re.sub(r"^'?\+?(\d)(?:[.,。]0+)?$", r"\1", folded(text).rstrip(".。"))
    if word not in choices:
        raise InputError(
            f"{place}: {criterion} is {text!r:.40}; write {', '.join(choices)} or nothing"
        )
    return choices[word]
