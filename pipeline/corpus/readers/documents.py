"""A file that is one JSON value: a record, a list of records, or such lists under any names."""

import re
from collections import Counter
from pathlib import Path

import msgspec

from ...errors import InputError
from ..blocks import PARSE_ERRORS, explain, read_chunks, read_document
from .json_formats import RECORDS_TO_RECOGNISE, json_format
from .sections import split_named

Sections = dict[str, list[msgspec.Raw]]

_LIST = re.compile(rb"\s*\[\s*([{\[\]]|$)")
_LIST_A_LINE = re.compile(rb"\s*\[.*\][^\S\n]*\n\s*\[")
_OBJECT = re.compile(rb'\s*\{\s*"')
_GOES_ON = re.compile(rb"\s*(?=\{)(.*[{\[,:][^\S\n]*\n|.*\n\s*[,}\]])")  # beyond its first line
_SECOND_LINE = re.compile(rb"\n\s*\S")
_ERROR_OFFSET = re.compile(r"\(byte ([0-9]+)\)")


def read_sections(path: Path, ignored: Counter[str]) -> Sections | None:
    """The lists of records by name; a bare list has an empty one. None for a record a line."""
    start = next(read_chunks(path), b"")
    is_certain = (_LIST.match(start) and not _LIST_A_LINE.match(start)) or _GOES_ON.match(start)
    if not (is_certain or (_OBJECT.match(start) and _is_one_line(path))):
        return None
    data = read_document(path)
    try:
        values = msgspec.json.Decoder(msgspec.Raw).decode_lines(data)
        if len(values) > 1:  # records that were each printed over several lines
            return {"": values}
        document = msgspec.json.decode(data, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
    except PARSE_ERRORS as error:
        offset = _ERROR_OFFSET.search(str(error))
        line = 1 + data.count(b"\n", 0, int(offset[1]) if offset else len(data.rstrip()))
        raise InputError(f"{path}, line {line}: {explain(error)}") from None
    if isinstance(document, list):
        is_one_chat = document and not _are_records(document) and _are_records(values)
        return {"": values if is_one_chat else document}
    sections = {name: _records(name, value) for name, value in document.items()}
    # The size spares a large file a second, full parse.
    if not any(sections.values()) or (len(data) <= len(start) and _are_records(values)):
        return {"": values} if is_certain else None
    ignored.update(f"key {name[:40]}" for name in sections if not sections[name])
    return {name: records for name, records in sections.items() if records}


def _is_one_line(path: Path) -> bool:
    has_ended = False
    for index, chunk in enumerate(read_chunks(path)):
        chunk = chunk if index else chunk.lstrip()
        if _SECOND_LINE.search(chunk) or (has_ended and chunk.strip()):
            return False
        has_ended = has_ended or b"\n" in chunk
    return True


def _records(name: str, value: msgspec.Raw) -> list[msgspec.Raw]:
    """Those under one key of an object: none, if it is a version, a licence or the like."""
    opening = memoryview(value)[:1]
    if opening == b"[":
        items = msgspec.json.decode(value, type=list[msgspec.Raw])
        return items if split_named(name) or _are_records(items) else []
    return [value] if opening == b"{" and _are_records([value]) else []


def _are_records(values: list[msgspec.Raw]) -> bool:
    return json_format(map(bytes, values[:RECORDS_TO_RECOGNISE])) is not None
