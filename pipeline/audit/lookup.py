"""One record of a large Parquet table, without decoding the others."""

from pathlib import Path
from typing import Any

import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..errors import InputError
from ..tables import FORMAT_VERSION, versioned_schema


def find_row(path: Path, column: str, key: str) -> dict[str, Any] | None:
    """Scans the key's column alone: ids are hashes, so no row group's statistics rule it out."""
    with pq.ParquetFile(path) as file:
        if not versioned_schema().metadata.items() <= (file.schema_arrow.metadata or {}).items():
            raise InputError(f"{path}: not a table of format {FORMAT_VERSION}")
        for group in range(file.num_row_groups):
            keys = file.read_row_group(group, [column])[column]
            # Equality would make an Arrow scalar of the key, and that imports pandas.
            for index in pc.indices_nonzero(pc.starts_with(keys, key)).to_pylist():
                if keys[index].as_py() == key:
                    return file.read_row_group(group).slice(index, 1).to_pylist()[0]
    return None
