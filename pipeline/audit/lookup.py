"""One dialogue among many: in a Parquet table, without decoding the others, or among ids."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from ..corpus.splits import SPLITS
from ..errors import InputError
from ..sets import SET_DIALOGUES
from ..tables import open_table, rows_of
from .files import RunFiles

DROPPED, DRILLS, INTERVIEW = "dropped", "drills", "interview"  # the tables beside the splits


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


def find_dialogue(dialogue: str, files: RunFiles) -> tuple[str, dict[str, Any]]:
    for table in (*reversed(SPLITS), DROPPED):  # the smallest first
        path = files.filtered / f"{table}.parquet"
        if not path.exists():
            raise InputError(f"{path} is missing; `dvc pull` fetches it, or `dvc repro` makes it")
        if row := find_row(path, "id", dialogue):
            return table, row
    for table, path in ((INTERVIEW, files.sets / SET_DIALOGUES), (DRILLS, files.drills)):
        is_made_here = dialogue.startswith("q") == (table == INTERVIEW)
        if is_made_here and path.exists() and (row := find_row(path, "id", dialogue)):
            return table, row
    raise InputError(f"no record in {files.filtered} has the id {dialogue}")


def turns_among(reply_ids: Iterable[str], dialogue: str, turn: int | None) -> list[int]:
    """The dialogue's turns that are listed; of them only `turn`, if one is given."""
    parts = (reply_id.rpartition(":") for reply_id in reply_ids)
    turns = (int(own) for owner, _, own in parts if owner == dialogue)
    return sorted(own for own in turns if turn in (None, own))
