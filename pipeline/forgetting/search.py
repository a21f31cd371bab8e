"""Looking inside files, whatever their names: for dialogues by id, and for passages of text."""

import gzip
import json
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..corpus.blocks import ZIP_MAGIC
from ..corpus.ids import opaque
from ..sampling import chunks

LONGEST_PASSAGE = 200  # characters
_OVERLAP, _BLOCK = 12 * LONGEST_PASSAGE, 16 << 20  # bytes; JSON may spend 12 on a character
_PASSAGES_AT_ONCE = 100
_UNREADABLE = (pa.ArrowException, OSError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError)


def columns_of(path: Path) -> list[str]:
    """Empty unless the file is a whole Parquet table."""
    try:
        return pq.read_schema(path).names
    except _UNREADABLE:
        return []


def batches_of(path: Path, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(path) as file:
        yield from file.iter_batches(columns=columns)


def dialogues_of(ids: pa.Array) -> pa.Array:
    """As `ids.dialogue_of`, for a column."""
    dialogues = pc.replace_substring_regex(ids.cast(pa.string()), "[~:].*", "")
    if pc.any(pc.match_substring(dialogues, "-")).as_py():  # in a table of release 0.2
        return pa.array([id_ and opaque(id_) for id_ in dialogues.to_pylist()], pa.string())
    return dialogues


def is_among(values: pa.Array, wanted: Collection[str]) -> pa.Array:
    return pc.is_in(values, pa.array(wanted, pa.string()))


def has_rows_of(path: Path, dialogues: Collection[str]) -> bool:
    """Whether it is a table with a row on one of these dialogues, or on a reply in one."""
    columns = [name for name in columns_of(path) if name in ("id", "exchange")]
    ids = (ids for batch in (batches_of(path, columns) if columns else ()) for ids in batch.columns)
    texts = (own for own in ids if pa.types.is_string(own.type))
    return any(is_among(dialogues_of(own), dialogues).true_count for own in texts)


def strings_in(values: pa.Array) -> Iterator[pa.Array]:
    """However deep they are nested."""
    if isinstance(values, pa.StringArray | pa.LargeStringArray):
        yield values
    elif isinstance(values, pa.StructArray):
        yield from (strings for field in values.flatten() for strings in strings_in(field))
    elif isinstance(values, pa.MapArray):
        yield from strings_in(values.values)
    elif isinstance(values, pa.ListArray | pa.LargeListArray):
        yield from strings_in(values.flatten())
    elif isinstance(values, pa.DictionaryArray):
        yield from strings_in(values.dictionary)


def matching(texts: pa.Array, passages: Iterable[str]) -> Iterator[pa.Array]:
    """The texts with a passage, as it is or as JSON escapes it. A passage has no punctuation."""
    texts = texts.cast(pa.large_binary())
    for part in chunks(sorted(passages), _PASSAGES_AT_ONCE):
        escaped = (json.dumps(own)[1:-1].replace("\\", "\\\\") for own in part)
        found = texts.filter(pc.match_substring_regex(texts, "|".join({*part, *escaped})))
        if len(found):
            yield found


def has_passage(path: Path, passages: Collection[str]) -> bool:
    """Parquet, gzip and zip files, and so workbooks, are unpacked. Weights hold no text."""

    def is_in(parts: Iterable[pa.Array]) -> bool:
        return any(True for part in parts for _ in matching(part, passages))

    try:
        return is_in(_contents(path))
    except _UNREADABLE:  # half written
        with path.open("rb") as file:
            return is_in(_blocks(file))


def _contents(path: Path) -> Iterator[pa.Array]:
    with path.open("rb") as file:
        head = file.peek(9)
        if head.startswith(b"PAR1"):
            yield from (
                s for batch in batches_of(path) for s in strings_in(batch.to_struct_array())
            )
        elif head.startswith(ZIP_MAGIC):
            archive = zipfile.ZipFile(file)
            yield from (part for name in archive.namelist() for part in _blocks(archive.open(name)))
        elif head.startswith(b"\x1f\x8b"):
            yield from _blocks(gzip.GzipFile(fileobj=file))
        elif head[4:9] != b"\0\0\0\0{":  # the start of a safetensors file
            yield from _blocks(file)


def _blocks(file: IO[bytes] | gzip.GzipFile) -> Iterator[pa.Array]:
    block = b""
    while more := file.read(_BLOCK):
        block = block[-_OVERLAP:] + more
        yield pa.array([block], pa.large_binary())
