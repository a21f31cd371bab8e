"""One dialogue among many: in a Parquet table, without decoding the others, or among ids."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from ..tables import open_table, rows_of


def find_row(path: Path, column: str, key: str) -> dict[str, Any] | None:
    """Scans the key's column alone: ids are hashes, so no row group's statistics rule it out."""
    with open_table(path) as file:
        for group in range(file.num_row_groups):
            keys = file.read_row_group(group, [column])[column]
            # Equality would make an Arrow scalar of the key, and that imports pandas.
            for index in pc.indices_nonzero(pc.starts_with(keys, key)).to_pylist():
                if keys[index].as_py() == key:
                    return rows_of(file.read_row_group(group).slice(index, 1))[0]
    return None


def turns_among(reply_ids: Iterable[str], dialogue: str, turn: int | None) -> list[int]:
    """The dialogue's turns that are listed; of them only `turn`, if one is given."""
    parts = (reply_id.rpartition(":") for reply_id in reply_ids)
    turns = (int(own) for owner, _, own in parts if owner == dialogue)
    return sorted(own for own in turns if turn in (None, own))
