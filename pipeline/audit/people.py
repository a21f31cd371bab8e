"""The user's own ids: of a dialogue, and of the person whose dialogues a run has."""

from dataclasses import dataclass
from typing import Any

import pyarrow.compute as pc

from ..errors import InputError
from ..tables import open_table
from .files import RunFiles
from .learners import Learner, learners
from .lookup import find_dialogue

FORMAT_VERSION = 1
OWNERS = "owners.parquet"


@dataclass(frozen=True)
class OwnDialogue:
    id: str
    own_id: str
    source: str
    line: int
    split: str | None
    dropped: str | None  # the reason
    models: list[Learner]


@dataclass(frozen=True)
class PersonLineage:
    format: int
    person: str
    dialogues: list[OwnDialogue]
    learnt: list[str]  # the models that trained or validated on any of them
    stale: list[str]  # those that may have
    missing: list[str]


def owned(column: str, own_id: str, files: RunFiles) -> list[dict[str, Any]]:
    if not own_id or not (path := files.filtered / OWNERS).exists():
        return []
    with open_table(path) as file:
        found = (batch.filter(pc.equal(batch[column], own_id)) for batch in file.iter_batches())
        return [row for batch in found for row in batch.to_pylist()]


def trace_person(person: str, files: RunFiles) -> PersonLineage:
    if not (rows := owned("person", person, files)):
        raise InputError(
            f"no record in {files.filtered} has the user_id {person!r}: it is misspelt or "
            f"forgotten, or `dvc pull` or `dvc repro filter` has yet to make that table"
        )
    dialogues = [_own_dialogue(row, files) for row in rows]

    def models(*uses: str) -> list[str]:
        return sorted({own.model for each in dialogues for own in each.models if own.use in uses})

    learnt, stale = models("trained", "validated"), models("stale")
    return PersonLineage(FORMAT_VERSION, person, dialogues, learnt, stale, files.missing)


def _own_dialogue(owner: dict[str, Any], files: RunFiles) -> OwnDialogue:
    table, row = find_dialogue(owner["id"], files)
    return OwnDialogue(
        id=owner["id"],
        own_id=owner["own_id"] or owner["conversation"],
        source=row["source"],
        line=row["line"],
        split=None if "reason" in row else table,
        dropped=row.get("reason"),
        models=list(learners(owner["id"], None, files)),
    )
