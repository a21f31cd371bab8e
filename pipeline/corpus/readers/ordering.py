"""The order of a dialogue's rows in a table: by their numbers, else by their times."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import pairwise

from dateutil import parser

from .aliases import fold_name
from .sheets import Row, RowError, Sheet, column_kind

_TIME_COLUMNS = ("time", "clock", "date")
# `order` has to hold numbers. The others may be something else, such as a shop's order or a UUID.
ORDERING_COLUMNS = {
    "order": ("turn", "turn_id", "turn_index", "utterance_idx"),
    "sequence": (
        *("order", "turn_number", "turn_no", "turn_idx", "utterance_index", "message_index"),
        *("utterance_id", "sequence", "seq", "position"),
    ),
    "time": ("timestamp", "created_at", "sent_at", "datetime"),
    "clock": ("time",),
    "date": ("date",),
    "serial": ("message_id",),
}

_CLOCK = re.compile(r"[0-9]{1,2}:[0-9:.]+\s*([AP]M)?", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"[0-9]{1,2}[/.-][0-9]{1,2}[/.-]")
_CHINESE_DATE = str.maketrans("年月日", "-- ")
_HALF_A_DAY = 12 * 3600
_LEAST_DATE = 25569  # 1970 in the days that spreadsheets count; in Unix seconds, any date is more


def sort_rows(rows: Sequence[Row]) -> tuple[list[Row], tuple[str, ...]]:
    """The rows of a dialogue's turns in order, and the columns that say so."""
    columns = rows[0].cells
    if "order" in columns:
        for row in rows:
            if not _numbers([cell := row.cells["order"]]):
                raise RowError(row, f"the turn's position {cell[:40]!r} is not a number")
        return _by_number(rows, "order"), ("order",)
    if _counts_turns(rows, "sequence"):
        return _by_number(rows, "sequence"), ("sequence",)
    if columns.keys() & _TIME_COLUMNS and (timed := _by_time(rows)):
        return timed, _TIME_COLUMNS
    if _counts_turns(rows, "serial"):
        return _by_number(rows, "serial"), ("serial",)
    return list(rows), ()


def unused_cells(sheet: Sheet, rows: Sequence[Row], used: Sequence[str]) -> list[str]:
    """Those that could have ordered the rows and did not, as kinds to count."""
    unused = (column for column in ORDERING_COLUMNS if column not in used)
    return [column_kind(sheet.headers[c]) for c in unused for row in rows if row.cells.get(c)]


def _numbers(cells: Sequence[str]) -> list[float]:
    """Empty unless all are numbers."""
    try:
        numbers = list(map(float, cells))
    except ValueError:
        return []
    return [] if any(map(math.isnan, numbers)) else numbers


def _counts_turns(rows: Sequence[Row], column: str) -> bool:
    return column in rows[0].cells and len(set(_numbers([r.cells[column] for r in rows]))) > 1


def _by_number(rows: Sequence[Row], column: str) -> list[Row]:
    """A question and its answer may share a number, if they stand together."""
    numbers = _numbers([row.cells[column] for row in rows])
    speakers: dict[float, set[str]] = {}
    for row, number, before in zip(rows, numbers, [None, *numbers], strict=False):
        earlier, speaker = (
            speakers.setdefault(number, set()),
            fold_name(row.cells.get("speaker", "")),
        )
        if speaker in earlier or (earlier and number != before):
            raise RowError(
                row,
                f"the turn number {row.cells[column][:40]} is repeated in dialogue "
                f"{row.cells['dialogue'][:40]!r}; two dialogues may share that id",
            )
        earlier.add(speaker)
    return _sorted(rows, numbers)


def _by_time(rows: Sequence[Row]) -> list[Row]:
    """Empty if the cells do not tell."""
    cells = list(map(_moment, rows))
    if numbers := _numbers(cells):
        is_duration = "time" not in rows[0].cells and min(numbers) < _LEAST_DATE
        return [] if is_duration else _oldest_first(rows, numbers)
    try:
        readings = [[_seconds(cell, day_first) for cell in cells] for day_first in (False, True)]
    except (ValueError, OverflowError):
        return []
    if _CLOCK.fullmatch(cells[0]) and max(readings[0]) - min(readings[0]) > _HALF_A_DAY:
        return []  # without a date, midnight may lie between
    month_first, day_first = (_oldest_first(rows, seconds) for seconds in readings)
    if month_first == day_first:
        return month_first
    if rows in (month_first, day_first):
        return list(rows)
    raise RowError(
        rows[0],
        f"the order of the turns depends on whether {cells[0][:40]!r} starts with the day or "
        "the month; write the dates as 2026-12-31",
    )


def _moment(row: Row) -> str:
    date, time = row.cells.get("date", ""), row.cells.get("time", row.cells.get("clock", ""))
    if date and _CLOCK.fullmatch(time):
        return f"{date.removesuffix(' 00:00:00')} {time}"  # a workbook's dates are midnights
    return time or date


def _seconds(cell: str, day_first: bool) -> float:
    try:
        moment = datetime.fromisoformat(cell)  # a hundred times faster
    except ValueError:
        day_first = day_first and bool(_DAY_AND_MONTH.match(cell))
        moment = parser.parse(cell.translate(_CHINESE_DATE), dayfirst=day_first, ignoretz=True)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _oldest_first(rows: Sequence[Row], times: Sequence[float]) -> list[Row]:
    if times[0] > times[-1] and all(first >= second for first, second in pairwise(times)):
        return list(reversed(rows))  # newest first, and so are the rows within one minute
    return _sorted(rows, times)


def _sorted(rows: Sequence[Row], keys: Sequence[float]) -> list[Row]:
    return [rows[index] for index in sorted(range(len(rows)), key=keys.__getitem__)]
