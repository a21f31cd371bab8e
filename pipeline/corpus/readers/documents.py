"""A file that is one JSON value: a list of records, or such lists under the names of splits."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import msgspec

from ...errors import InputError
from ..blocks import PARSE_ERRORS, explain, read_chunks, read_document

_START = re.compile(rb'\s*(\[\s*([{\[\]]|$)|\{\s*"(train|valid|validation|dev|test)"\s*:\s*\[)')
_DEV_SECTIONS = ("valid", "validation", "dev")
_SECTIONS = {"dev": _DEV_SECTIONS, "test": ("test", *_DEV_SECTIONS)}
_ERROR_OFFSET = re.compile(r"\(byte ([0-9]+)\)")


def is_document(path: Path) -> bool:
    return _START.match(next(read_chunks(path), b"")) is not None


def read_records(path: Path, split: str) -> Iterator[tuple[int, bytes]]:
    """A dev or test file gives its own section, if it has one; a train file gives them all."""
    data = read_document(path)
    try:
        document = msgspec.json.decode(data, type=list[msgspec.Raw] | dict[str, list[msgspec.Raw]])
    except PARSE_ERRORS as error:
        offset = _ERROR_OFFSET.search(str(error))
        line = 1 + data.count(b"\n", 0, int(offset[1])) if offset else None
        raise InputError(f"{path}{f', line {line}' if line else ''}: {explain(error)}") from None
    sections = document if isinstance(document, dict) else {"": document}
    own = next((name for name in _SECTIONS.get(split, ()) if name in sections), None)
    named = chain.from_iterable(((name, r) for r in records) for name, records in sections.items())
    for number, (name, record) in enumerate(named, 1):
        if own in (None, name):
            yield number, bytes(record)
