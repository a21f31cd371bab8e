"""The cells of a returned file, whichever way a spreadsheet program saved it."""

import re
import unicodedata
from pathlib import Path

from ..corpus.readers import cells
from ..errors import InputError

Grid = list[list[str]]

SUFFIXES = (".xlsx", ".xlsm", ".csv", ".tsv")


def folded(text: str) -> str:
    """Without case, width, spacing, underscores or invisible characters."""
    return re.sub(r"[\s_\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFKC", text)).casefold()


def read_grids(path: Path, header: str) -> dict[str, Grid]:
    """Each tab, or reading of a CSV, that has the `header` cell, under its place in words."""
    has_tabs = cells.container_of(path) == "xlsx"
    grids: dict[str, Grid] = {}
    for number, numbered_rows in enumerate(cells.read_grids(path), 1):
        grid: Grid = []
        is_broken = False
        try:
            grid.extend(row for _, row in numbered_rows)  # a row of a CSV may take several lines
        except cells.MisquotedError:
            is_broken = True  # without the header, it is only the wrong separator
        if any(header in map(folded, row) for row in grid):
            if is_broken:
                raise InputError(f"{path}, row {len(grid) + 1}: broken CSV; a quote is unmatched")
            grids.setdefault(f"{path}, tab {number}" if has_tabs else str(path), grid)
    return grids
