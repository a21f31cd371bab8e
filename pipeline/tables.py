"""Records on disk: their Parquet schemas, and streaming readers and writers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from .errors import require_format
from .records import Dialogue, Dialogues, Generation, Reply
from .sampling import chunks

Record = TypeVar("Record")

FORMAT_VERSION = 1
_VERSION_KEY = b"bipersona.format"
_BATCH_ROWS = 8192


def versioned_schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns, metadata={_VERSION_KEY: str(FORMAT_VERSION)})


def _list_of(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_EVIDENCE = pa.struct({"kind": _TEXT, "index": pa.int32(), "text": _TEXT})

DIALOGUES = versioned_schema(
    id=_TEXT,
    profiles=_list_of(gender=_TEXT, area=_TEXT, interests=_TEXTS, sentences=_TEXTS),
    turns=_list_of(
        speaker=pa.int8(),
        text=_TEXT,
        is_gold=pa.bool_(),
        presence=_TEXT,
        evidence=_TEXTS,
        is_target=pa.bool_(),
    ),
    source=_TEXT,
    line=pa.int64(),
    person=_TEXT,
)

GENERATIONS = versioned_schema(
    exchange=_TEXT,
    candidates=_list_of(
        text=_TEXT,
        log_prob=pa.float64(),
        length=pa.int32(),
        relevance=pa.float64(),
        presence=_TEXT,
        signals=pa.map_(_TEXT, pa.float64()),
        is_cut=pa.bool_(),
    ),
    gold_log_prob=pa.float64(),
    gold_length=pa.int32(),
    presence_weights=pa.list_(pa.float64()),
)

LIKELIHOODS = versioned_schema(
    exchange=_TEXT, log_prob=pa.float64(), length=pa.int32(), swapped_log_prob=pa.float64()
)

REPLIES = versioned_schema(
    exchange=_TEXT,
    text=_TEXT,
    gold_log_prob=pa.float64(),
    gold_length=pa.int32(),
    mention=pa.float64(),
    entailment=pa.float64(),
    contradiction=pa.float64(),
    user_entailment=pa.float64(),
    is_cut=pa.bool_(),
    entails=_EVIDENCE,
    contradicts=_EVIDENCE,
)

PAIRS = versioned_schema(reply=_TEXT, fact=_TEXT, verdict=_TEXT)
CORPUS_PAIRS = PAIRS.append(pa.field("exchange", _TEXT))
JUDGED_CHATS = versioned_schema(reply=_TEXT, earlier=_TEXTS, is_contradiction=pa.bool_())


def write_records(path: Path, schema: pa.Schema, records: Iterable[Any]) -> None:
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in chunks(records, _BATCH_ROWS):
            writer.write_batch(pa.RecordBatch.from_pylist(msgspec.to_builtins(batch), schema))


@contextmanager
def open_table(path: Path) -> Iterator[pq.ParquetFile]:
    with pq.ParquetFile(path) as file:
        version = int((file.schema_arrow.metadata or {}).get(_VERSION_KEY, 0))
        require_format(f"{path}: a table", version, FORMAT_VERSION)
        yield file


def rows_of(table: pa.Table | pa.RecordBatch) -> list[dict[str, Any]]:
    return table.to_pylist(maps_as_pydicts="strict")


def read_records(path: Path, kind: type[Record]) -> Iterator[Record]:
    with open_table(path) as file:
        for batch in file.iter_batches(_BATCH_ROWS):
            for row in rows_of(batch):
                yield msgspec.convert(row, kind)


def read_dialogues(path: Path) -> Iterator[Dialogue]:
    return read_records(path, Dialogue)


def dialogues_in(path: Path) -> Dialogues:
    return lambda: read_dialogues(path)


def read_generations(path: Path) -> Iterator[Generation]:
    return read_records(path, Generation)


def read_replies(path: Path) -> Iterator[Reply]:
    return read_records(path, Reply)
