"""CSV, TSV, Parquet and xlsx files as numbered rows of text."""

import csv
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Literal

import msgspec

from ...errors import InputError
from ..blocks import ZIP_MAGIC, read_text_lines
from ..limits import MAX_DOCUMENT_BYTES, MAX_RECORD_BYTES, TOO_LARGE, TOO_LONG

Container = Literal["text", "parquet", "xlsx"]
Grid = Iterator[tuple[int, list[str]]]

_DELIMITERS = "\t,;|"
_PARQUET_BATCH_ROWS = 256


def container_of(path: Path) -> Container:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if magic == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{path}: an old or password-protected Excel file; save it as plain xlsx")
    return "parquet" if magic == b"PAR1" else "xlsx" if magic == ZIP_MAGIC else "text"


def read_grids(path: Path) -> Iterator[Grid]:
    """The tables that a file may hold: one for each sheet, or for each usual delimiter."""
    return (grid for _, grid in read_titled_grids(path))


def read_titled_grids(path: Path) -> Iterator[tuple[str, Grid]]:
    """Only a workbook's have titles."""
    container = container_of(path)
    if container == "parquet":
        yield "", _parquet_grid(path)
    elif container == "xlsx":
        with _workbook(path) as book:
            titles = [sheet.title for sheet in book.worksheets]
        yield from ((title, _sheet_grid(path, title)) for title in titles)
    else:
        yield from (("", _text_grid(path, delimiter)) for delimiter in _DELIMITERS)


def read_parquet_rows(path: Path) -> Iterator[dict[str, Any]]:
    import pyarrow as pa  # here, so that the filter's workers start quickly
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(_PARQUET_BATCH_ROWS):
                yield from batch.to_pylist()
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{path}: the Parquet file is damaged or cut short ({error})") from None


class MisquotedError(InputError):
    """What a wrong delimiter looks like, too."""


def _text_grid(path: Path, delimiter: str) -> Grid:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES + 1))
    start, size, width = 1, 0, 0
    held: list[str] = []  # the lines of the row that is being read

    def lines() -> Iterator[str]:
        nonlocal size
        for line, following in pairwise(chain(read_text_lines(path), [""])):
            size += len(line)
            if size > MAX_RECORD_BYTES:
                raise InputError(f"{path}, line {start}: {TOO_LONG}; is a quote left open?")
            if delimiter == "\t" and not held and _has_plain_quotes(line, following, width):
                line = '"' + line[:-1].replace('"', '""').replace("\t", '"\t"') + '"\n'
            held.append(line)
            yield line

    reader = _csv_reader(lines(), delimiter)
    try:
        for cells in reader:
            if len(held) > 1 and _look_like_rows(held, delimiter):
                raise MisquotedError(
                    f"{path}, line {start}: a quote opens here and ends in line {reader.line_num}, "
                    "so these lines may be one row or several; save the table as xlsx, or double "
                    'each " that is part of a text and put quotes around that text'
                )
            yield start, cells
            start, size, width = reader.line_num + 1, 0, max(width, len(cells))
            held.clear()
    except csv.Error:
        raise MisquotedError(
            f'{path}, line {start}: a cell that starts with " must end with one, '
            'and each " inside it must be doubled'
        ) from None


def _csv_reader(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _has_plain_quotes(line: str, following: str, width: int) -> bool:
    """Spreadsheets quote the cells of a TSV, but most programs only join them with tabs."""
    if '"' not in line or not 0 < line.count("\t") == width - 1:
        return False
    try:
        next(_csv_reader([line], "\t"))
    except csv.Error as error:
        is_left_open = "end of data" in str(error)
        return not is_left_open or not following or following.count("\t") == width - 1
    return False


def _look_like_rows(lines: list[str], delimiter: str) -> bool:
    """Whether a stray quote may have joined rows: each has cells, and two have the same first."""
    first, second = (line.partition(delimiter)[0] for line in lines[:2])
    return first == second and all(line.count(delimiter) > 1 for line in lines if line.strip())


def _parquet_grid(path: Path) -> Grid:
    for number, row in enumerate(read_parquet_rows(path), 1):
        if number == 1:
            yield 0, list(row)
        yield number, list(map(as_text, row.values()))


def _sheet_grid(path: Path, title: str) -> Grid:
    from openpyxl.utils.escape import unescape

    with _workbook(path) as book:
        sheet = book[title]
        sheet.reset_dimensions()  # some programs write a wrong size, which would cut rows off
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, [unescape(as_text(value)) for value in values]


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    import openpyxl  # slow to import, and most corpora are not workbooks

    try:
        with path.open("rb") as file:  # given a path, openpyxl insists on its extension
            if sum(part.file_size for part in zipfile.ZipFile(file).filelist) > MAX_DOCUMENT_BYTES:
                raise InputError(f"{path}: {TOO_LARGE}; save it as CSV")
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                yield book
    except (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, ValueError, OSError):
        raise InputError(
            f"{path}: not a whole xlsx workbook; if it is a zip archive, unpack it first"
        ) from None


def as_text(value: object) -> str:
    if value is None or value != value:  # pandas writes NaN for a missing number
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return msgspec.json.encode([as_text(item) for item in value]).decode()
    return str(value)
