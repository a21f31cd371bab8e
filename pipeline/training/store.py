"""Tokenised examples in a memory-mapped Arrow file, so that a corpus need not fit in memory."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, get_args, get_type_hints

import pyarrow as pa

from ..files import written_whole
from ..modeling.devices import Worker
from ..sampling import chunks

_BATCH_ROWS = 1024


def stored(path: Path, kind: Any, examples: Iterable[Any], worker: Worker) -> "MappedExamples":
    """Write named tuples of (nested lists of) integers, unless an earlier attempt did."""
    if worker.leads and not path.exists():
        fields = pa.struct({name: _arrow_type(hint) for name, hint in get_type_hints(kind).items()})
        with written_whole(path) as partial, pa.ipc.new_file(partial, pa.schema(fields)) as writer:
            for part in chunks(examples, _BATCH_ROWS):
                writer.write_batch(pa.RecordBatch.from_struct_array(pa.array(part, fields)))
    worker.wait_for_all()
    return MappedExamples(path, kind)


def _arrow_type(hint: Any) -> pa.DataType:
    if inner := get_args(hint):
        return pa.list_(_arrow_type(inner[0]))
    return pa.bool_() if hint is bool else pa.int32()


class MappedExamples(Sequence[Any]):
    def __init__(self, path: Path, kind: Any) -> None:
        self._kind = kind
        self._table = pa.ipc.open_file(pa.memory_map(str(path))).read_all()  # no copy is made
        self._batches = self._table.to_batches()

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, index: Any) -> Any:
        batch, row = divmod(index, _BATCH_ROWS)
        return self._kind(*(column[row].as_py() for column in self._batches[batch].columns))
