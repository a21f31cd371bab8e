"""A sheet with a prompt and its reply in each row. A conversation's id joins its rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..limits import MAX_RECORD_BYTES, TOO_LONG
from .aliases import BLANK, CONVERSATION, PERSON, RECORD, SYSTEM
from .entry import Identified, Record
from .messages import read_record, take_messages
from .ordering import ORDERING_COLUMNS, sort_rows, unused_cells
from .sheets import Layout, Row, RowError, Sheet, column_kind

_FIELDS = {field: RECORD[field] for field in ("prompt", "input", "reply", "system", "label", "id")}
LAYOUT = Layout(
    "messages",
    _FIELDS | {"person": PERSON, "dialogue": CONVERSATION} | ORDERING_COLUMNS,
    required=("prompt", "reply"),
)


def read(sheet: Sheet, limit: int | None) -> Iterator[Record]:
    has_ids = "dialogue" in sheet.headers
    for rows in sheet.dialogues(limit).values() if has_ids else ([row] for row in sheet.rows):
        try:
            yield rows[0].number, _assemble(sheet, rows)
        except ValueError as error:
            row = error.row if isinstance(error, RowError) else rows[0]
            yield rows[0].number, sheet.broken(row, str(error))[1]


def _assemble(sheet: Sheet, rows: list[Row]) -> Identified:
    if faulty := next((row for row in rows if row.fault), None):
        raise RowError(faulty, faulty.fault)
    if sum(len(cell) for row in rows for cell in row.cells.values()) > MAX_RECORD_BYTES:
        raise ValueError(TOO_LONG)
    rows, ordering = sort_rows(rows) if rows[0].cells.get("dialogue") else (rows, ())
    unused = unused_cells(sheet, rows, ordering)
    record: dict[str, Any]
    if len(rows) == 1:
        record = {names[0]: rows[0].cells.get(field) for field, names in _FIELDS.items()}
    else:
        record = {"id": rows[0].cells["dialogue"], "messages": list(_messages(rows))}
        unused += [column_kind(sheet.headers["id"]) for row in rows if row.cells.get("id")]
    people = (row.cells.get("person", "") for row in rows)
    record[PERSON[0]] = next((person for person in people if person.lower() not in BLANK), "")
    id_, script = read_record(record)
    return id_, replace(script, ignored=Counter(script.ignored) + Counter(unused))


def _messages(rows: list[Row]) -> Iterator[dict[str, Any]]:
    system = ""
    for row in rows:
        if row.cells.get("system", "") not in ("", system):  # exports repeat it in every row
            system = row.cells["system"]
            yield {"role": SYSTEM, "content": system}
        said = {f: cell for f in ("prompt", "input", "reply") if (cell := row.cells.get(f))}
        messages = take_messages(said)
        yield from messages[:-1]
        yield from (last | {"label": row.cells.get("label")} for last in messages[-1:])
