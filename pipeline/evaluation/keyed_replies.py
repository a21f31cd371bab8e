"""Another system's replies, keyed by the ids of their contexts: as JSON, JSON Lines or a sheet."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ..corpus.blocks import PARSE_ERRORS, explain, read_text_lines
from ..corpus.readers.aliases import ASSISTANT, fold_name
from ..corpus.readers.cells import MisquotedError, container_of, read_grids
from ..corpus.readers.cleaning import clean_text
from ..corpus.readers.message_text import spoken_text
from ..errors import InputError
from ..records import Reply
from .json_replies import reply_in

_ID = "id"
_FORM = 'each reply needs its context\'s id, as in {"id": "9f3a01bc:2", "reply": "..."}'

Placed = Iterator[tuple[str, Any]]  # each record, after its place in the file


def read_keyed_replies(path: Path) -> list[Reply]:
    texts: dict[str, str] = {}
    for place, record in _records(path):
        try:
            fields = {fold_name(key): value for key, value in msgspec.convert(record, dict).items()}
            if not isinstance(id_ := fields.get(_ID), str) or not id_.strip():
                raise ValueError(_FORM)
            fields.pop("messages", None)  # the context, as `bipersona contexts` wrote it
            text = clean_text(spoken_text(reply_in(fields), ASSISTANT, []))
            if texts.setdefault(id_.strip(), text) != text:
                raise ValueError(f"{id_} has two different replies")
        except PARSE_ERRORS as error:
            raise InputError(f"{path}, {place}: {explain(error)}") from None
    if not texts:
        raise InputError(f"{path} has no replies; {_FORM}, or a sheet's columns id and reply")
    return [Reply(id_, text) for id_, text in sorted(texts.items())]


def _records(path: Path) -> Placed:
    lines = list(read_text_lines(path)) if container_of(path) == "text" else []
    if not "".join(lines).lstrip().startswith(("{", "[")):
        return _rows(path)
    try:
        whole = msgspec.json.decode("".join(lines))
    except PARSE_ERRORS:
        return _lines(path, lines)
    if isinstance(whole, dict):
        is_record = _ID in map(fold_name, whole)
        whole = [whole] if is_record else [{_ID: id_, "reply": own} for id_, own in whole.items()]
    return ((f"record {number}", record) for number, record in enumerate(whole, 1))


def _lines(path: Path, lines: list[str]) -> Placed:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield f"line {number}", msgspec.json.decode(line)
        except PARSE_ERRORS as error:
            raise InputError(f"{path}, line {number}: {explain(error)}") from None


def _rows(path: Path) -> Placed:
    """Those under the first header that has an id, by whichever sheet or delimiter gives one."""
    for grid in read_grids(path):
        header = None
        try:
            for number, cells in grid:
                if header is None:
                    header = cells if len(cells) > 1 and _ID in map(fold_name, cells) else None
                elif any(map(str.strip, cells[len(header) :])):
                    raise InputError(f"{path}, line {number}: more cells than the header has")
                elif any(map(str.strip, cells)):
                    yield (
                        f"line {number}",
                        dict(zip(header, cells + [""] * len(header), strict=False)),
                    )
        except MisquotedError:
            if header:
                raise
        if header:
            return
