"""The cells of a returned file, whichever way a spreadsheet program saved it."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from ..errors import InputError

Grid = list[list[str]]

_TEXT_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", *_TEXT_SUFFIXES)


def folded(text: str) -> str:
    """Without case, width, spacing, underscores or invisible characters."""
    return re.sub(r"[\s_\u200b-\u200f\ufeff]", "", unicodedata.normalize("NFKC", text)).casefold()


def read_grids(path: Path, header: str) -> dict[str, Grid]:
    """Each tab under its place in words, with rows numbered as a spreadsheet shows them."""
    if path.suffix.lower() in _TEXT_SUFFIXES:
        return {str(path): _read_text(path, header)}
    try:
        with CalamineWorkbook.from_path(path) as book:
            tabs = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}") from None
    return {
        f"{path}, tab {name}": [list(map(str, row)) for row in rows] for name, rows in tabs.items()
    }


def _read_text(path: Path, header: str) -> Grid:
    """The separator is the one that sets the `header` cell apart."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8; save it as xlsx or as "CSV UTF-8"') from None

    def rows(separator: str, strict: bool) -> Iterator[list[str]]:
        return csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)

    grid: Grid = []
    try:
        for separator in ",;\t":
            if any(header in map(folded, row) for row in rows(separator, strict=False)):
                grid.extend(rows(separator, strict=True))
                break
    except csv.Error as error:
        raise InputError(f"{path}, row {len(grid) + 1}: broken CSV ({error})") from None
    return grid
