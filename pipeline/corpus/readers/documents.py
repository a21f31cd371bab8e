"""A file that is one JSON value: a list of records, or such lists under the names of splits."""

import re
from pathlib import Path

import msgspec

from ...errors import InputError
from ..blocks import PARSE_ERRORS, explain, read_chunks, read_document

_START = re.compile(rb'\s*(\[\s*([{\[\]]|$)|\{\s*"(train|valid|validation|dev|test)"\s*:\s*\[)')
_ERROR_OFFSET = re.compile(r"\(byte ([0-9]+)\)")


def is_document(path: Path) -> bool:
    return _START.match(next(read_chunks(path), b"")) is not None


def read_sections(path: Path) -> dict[str, list[msgspec.Raw]]:
    """The lists of records by their names; a bare list has an empty one."""
    data = read_document(path)
    try:
        document = msgspec.json.decode(data, type=list[msgspec.Raw] | dict[str, list[msgspec.Raw]])
    except PARSE_ERRORS as error:
        offset = _ERROR_OFFSET.search(str(error))
        line = 1 + data.count(b"\n", 0, int(offset[1])) if offset else None
        raise InputError(f"{path}{f', line {line}' if line else ''}: {explain(error)}") from None
    return document if isinstance(document, dict) else {"": document}
