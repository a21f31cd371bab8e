"""ConceptNet's dump, streamed through a filter on language and relation."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
import numpy as np
from isal import igzip_threaded, isal_zlib

from ..errors import InputError
from ..records import Language

RELATIONS = ("Antonym", "FormOf", "IsA", "Synonym")

_RELATION_URIS = {f"/r/{name}".encode(): name for name in RELATIONS}
_ROW_SEPARATORS = np.frombuffer(b"\t\t\t\t\n", np.uint8)
_PREFIX_BYTES = len("/c/en/")
_BLOCK_BYTES = 1 << 20
_READ_ERRORS: tuple[Any, ...] = (OSError, EOFError, isal_zlib.error)  # isal mistypes its error


class Assertion(NamedTuple):
    relation: str  # one of RELATIONS
    start: str  # a term, without language or sense
    end: str
    weight: float


class _Details(msgspec.Struct):
    weight: float


_decode_details = msgspec.json.Decoder(_Details).decode


def read_assertions(path: Path, language: Language) -> Iterator[Assertion]:
    """The rows that have one of RELATIONS and both ends in the language."""
    prefix = f"/c/{language}/".encode()
    lines_before = 0
    try:
        with _open(path) as file:
            while block := file.read(_BLOCK_BYTES) + file.readline():
                line_count, candidates = _candidate_rows(block, prefix)
                for index, row in candidates:
                    try:
                        if assertion := _parse(row, prefix):
                            yield assertion
                    except ValueError as error:
                        raise InputError(f"{path}:{lines_before + index + 1}: {error}") from error
                lines_before += line_count
    except _READ_ERRORS as error:
        raise InputError(f"{path}: cannot be read past line {lines_before}: {error}") from error


def _open(path: Path) -> BinaryIO:
    # ISA-L is several times faster than zlib, and its thread inflates while we filter.
    return igzip_threaded.open(path, "rb") if path.suffix.lower() == ".gz" else path.open("rb")


def _candidate_rows(block: bytes, prefix: bytes) -> tuple[int, list[tuple[int, bytes]]]:
    """The block's line count, and by index the rows that may be wanted or may be malformed."""
    padded = block + b" " * _PREFIX_BYTES
    data = np.frombuffer(block, np.uint8)
    separators = np.flatnonzero(data <= ord("\n"))
    rows = separators[: len(separators) // 5 * 5].reshape(-1, 5)
    if not (len(rows) and rows[-1, -1] == len(block) - 1 and (data[rows] == _ROW_SEPARATORS).all()):
        lines = block.removesuffix(b"\n").split(b"\n")
        return len(lines), list(enumerate(lines))

    def starts_with(column: int, start: bytes) -> np.ndarray:
        windows = np.ndarray(len(block), f"S{len(start)}", padded, strides=(1,))
        return windows[rows[:, column - 1] + 1] == start

    related = np.any([starts_with(1, uri[:_PREFIX_BYTES]) for uri in _RELATION_URIS], axis=0)
    wanted = related & starts_with(2, prefix) & starts_with(3, prefix)
    indices = np.flatnonzero(wanted | ~starts_with(1, b"/r/")).tolist()
    bounds = [0, *(rows[:, -1] + 1).tolist()]
    return len(rows), [(index, block[bounds[index] : bounds[index + 1]]) for index in indices]


def _parse(row: bytes, prefix: bytes) -> Assertion | None:
    if not row.strip():
        return None
    columns = [column.strip() for column in row.split(b"\t")]
    if len(columns) != 5:
        raise ValueError(
            "expected 5 tab-separated columns (edge, relation, start, end, JSON), "
            f"found {len(columns)}"
        )
    _, relation, start, end, details = columns
    if not relation.startswith(b"/r/"):
        raise ValueError(f"expected a relation such as /r/IsA, found {relation.decode()!r}")
    if not (relation in _RELATION_URIS and start.startswith(prefix) and end.startswith(prefix)):
        return None
    if details.startswith(b'"'):  # as pandas and spreadsheets save the column
        details = details[1:-1].replace(b'""', b'"')
    try:
        weight = _decode_details(details).weight
    except msgspec.DecodeError as error:
        raise ValueError(f"the last column must be JSON with a weight: {error}") from error
    return Assertion(_RELATION_URIS[relation], _term(start), _term(end), weight)


def _term(uri: bytes) -> str:
    if not (term := uri.split(b"/")[3].decode()):
        raise ValueError(f"the concept {uri.decode()} has no term")
    return term
