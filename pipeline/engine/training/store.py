"""Tokenised examples in a memory-mapped Arrow file, so that a corpus need not fit in memory."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from ...files import written_whole
from ...sampling import chunks
from ..modeling.devices import Worker

_BATCH_ROWS = 1024
_SCHEMA = pa.schema({"example": pa.binary()})


def stored(path: Path, kind: type, examples: Iterable[Any], worker: Worker) -> "MappedExamples":
    """Write the examples, unless an earlier attempt did."""
    if worker.leads and not path.exists():
        with written_whole(path) as partial, pa.ipc.new_file(partial, _SCHEMA) as writer:
            for part in chunks(map(msgspec.msgpack.encode, examples), _BATCH_ROWS):
                writer.write_batch(pa.record_batch([part], _SCHEMA))
    worker.wait_for_all()
    return MappedExamples(path, kind)


class MappedExamples(Sequence[Any]):
    def __init__(self, path: Path, kind: type) -> None:
        self._path, self._kind = path, kind
        self._column = pa.ipc.open_file(pa.memory_map(str(path))).read_all()[0]  # with no copy

    def __reduce__(self) -> tuple[type, tuple[Path, type]]:
        return MappedExamples, (self._path, self._kind)  # a loader process maps the file itself

    def __len__(self) -> int:
        return len(self._column)

    def __getitem__(self, index: Any) -> Any:
        return msgspec.msgpack.decode(self._column[index].as_py(), type=self._kind)
