"""A dialogue or a reply, followed back to its source and on to the models and their answers."""

import re
from dataclasses import dataclass
from typing import Any

import msgspec

from ..corpus.ids import dialogue_of, opaque
from ..corpus.splits import SPLITS
from ..errors import InputError
from ..json_files import read_json
from ..records import Dialogue, Profile, Turn
from ..sets import MEMBERS
from .choices import Choice, explain_choice
from .files import RunFiles
from .learners import Learner, learners
from .lookup import DRILLS, DROPPED, INTERVIEW, find_dialogue, find_row, turns_among
from .people import OWNERS, owned
from .questions import explain_question

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Lineage:
    format: int
    dialogue: str
    turn: int | None  # None for the whole dialogue
    source: str
    line: int
    sha256: list[str]  # of the source; several only if files of a dropped record's name differ
    split: str | None
    dropped: str | None  # the reason
    profiles: tuple[Profile, ...]
    turns: tuple[Turn, ...]  # up to the reply
    sets: dict[str, list[int]]  # the turns in each
    models: list[Learner]
    choices: list[Choice]
    missing: list[str]
    question: dict[str, Any] | None  # of the interview: its key, and each system's verdict


def trace_record(id_: str, files: RunFiles) -> Lineage:
    if not (parts := re.fullmatch(r"([^:]+)(?::([0-9]{1,9}))?", _ours(id_, files))):
        raise InputError(f"{id_} is neither a dialogue's id nor a reply's, such as 9f3a01bc:2")
    name, turn = parts[1], int(parts[2]) if parts[2] else None
    table, row = find_dialogue(name, files)
    dialogue = None if table == DROPPED else _with_labels(row, table, files)
    if dialogue and turn is not None and turn >= len(dialogue.turns):
        raise InputError(f"{name} has turns 0 to {len(dialogue.turns) - 1}, and no turn {turn}")
    sets = _sets(name, turn, files)
    question = dialogue if table == INTERVIEW and sets else None
    if question:  # it has one reply
        turn = len(question.turns) - 1
    explained = (explain_choice(f"{name}:{turn}", own, files) for own in files.decoded)
    choices = list(filter(None, explained)) if sets and turn is not None else []
    return Lineage(
        format=FORMAT_VERSION,
        dialogue=name,
        turn=turn,
        source=row["source"],
        line=row["line"],
        sha256=_checksums(row["source"], table, files),
        split=table if dialogue else None,
        dropped=row.get("reason"),
        profiles=dialogue.profiles if dialogue else (),
        turns=dialogue.turns[: None if turn is None else turn + 1] if dialogue else (),
        sets=sets,
        models=list(learners(name, turn, files)),
        choices=choices,
        missing=files.missing,
        question=explain_question(question, next(iter(sets)), choices, files) if question else None,
    )


def _ours(id_: str, files: RunFiles) -> str:
    """The id with ours in place of the user's own, which may hold a colon itself."""
    id_ = id_.strip()
    for name, rest in ((id_, ""), (id_.rpartition(":")[0], ":" + id_.rpartition(":")[2])):
        rows = owned("own_id", name, files) or owned("conversation", name, files)
        if len(ids := list(dict.fromkeys(dialogue_of(row["id"]) for row in rows))) > 1:
            raise InputError(f"{len(ids)} records have the id {name}; trace one: {' '.join(ids)}")
        if ids:
            return ids[0] + rest
    return opaque(id_) if (files.filtered / OWNERS).exists() else id_  # release 0.2 has none


def _with_labels(row: dict[str, Any], split: str, files: RunFiles) -> Dialogue:
    path = files.labelled / f"{split}.parquet"
    labelled = find_row(path, "id", row["id"]) if split in SPLITS and files.has(path) else None
    return msgspec.convert(labelled or row, Dialogue)


def _checksums(source: str, table: str, files: RunFiles) -> list[str]:
    if table in (DRILLS, INTERVIEW) or not files.has(files.sources):
        return []
    described = read_json(files.sources)["files"]
    # A split without a file of its own is carved from the train file.
    roles = SPLITS if table == DROPPED else [table if table in described else "train"]
    files_of_roles = (described[role] for role in roles if role in described)
    parts = (part for file in files_of_roles for part in (file, *file.get("shards", ())))
    return sorted({part["sha256"] for part in parts if part["name"] == source})


def _sets(dialogue: str, turn: int | None, files: RunFiles) -> dict[str, list[int]]:
    members = read_json(path) if files.has(path := files.sets / MEMBERS) else {}
    return {name: own for name, ids in members.items() if (own := turns_among(ids, dialogue, turn))}
