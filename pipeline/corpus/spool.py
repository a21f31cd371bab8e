"""Screened records, waiting on disk until all have been seen and their splits are known."""

from collections.abc import Generator
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.json

from ..tables import DIALOGUES

_OPTIONS = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


class Spool:
    """Tables of any schema, which come back in the order in which they were added."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._count = 0

    def add(self, table: pa.Table) -> None:
        with (
            self._path.open("ab") as file,
            pa.ipc.new_stream(file, table.schema, options=_OPTIONS) as stream,
        ):
            stream.write_table(table)
        self._count += 1

    def tables(self) -> Generator[pa.Table]:
        if self._count:
            with self._path.open("rb") as file:
                for _ in range(self._count):
                    yield pa.ipc.open_stream(file).read_all()


def parse_dialogues(lines: bytes) -> pa.Table:
    """Arrow parses nested JSON several times faster than it converts Python objects."""
    try:
        return pyarrow.json.read_json(
            pa.BufferReader(lines),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines)),
            pyarrow.json.ParseOptions(explicit_schema=DIALOGUES),
        )
    except (pa.ArrowInvalid, OverflowError):  # it takes no line over 1 MB, and no block over 2 GB
        return pa.Table.from_pylist(msgspec.json.Decoder().decode_lines(lines), DIALOGUES)
