"""The replies that systems are tuned and tested on."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from .records import Exchange
from .sampling import sample
from .tables import DIALOGUES, read_dialogues, write_records

TEST_SETS = ("random", "biased")
INTERVIEW, DEV_INTERVIEW = INTERVIEWS = "interview", "interview_dev"
ANSWERED = (*TEST_SETS, *INTERVIEWS)  # by every system that forces no presence
WHOLE = "whole"  # the test's replies for their likelihood alone, which is cheap enough for all
MEMBERS, SET_DIALOGUES = "members.json", "dialogues.parquet"


def in_order(exchanges: Iterable[Exchange]) -> list[Exchange]:
    """Each once, with a dialogue's replies together so that they can share its encoding."""
    once = {exchange.id: exchange for exchange in exchanges}
    return sorted(once.values(), key=lambda exchange: (exchange.dialogue.id, exchange.turn))


def union(sets: Mapping[str, Sequence[Exchange]]) -> list[Exchange]:
    return in_order(exchange for exchanges in sets.values() for exchange in exchanges)


def write_sets(folder: Path, sets: Mapping[str, Sequence[Exchange]]) -> None:
    dialogues = {exchange.dialogue.id: exchange.dialogue for exchange in union(sets)}
    write_records(folder / SET_DIALOGUES, DIALOGUES, dialogues.values())
    members = {name: [exchange.id for exchange in exchanges] for name, exchanges in sets.items()}
    (folder / MEMBERS).write_text(json.dumps(members, indent=1) + "\n")


def read_sets(folder: Path, names: Iterable[str]) -> dict[str, list[Exchange]]:
    members = json.loads((folder / MEMBERS).read_bytes())
    by_id = {e.id: e for d in read_dialogues(folder / SET_DIALOGUES) for e in d.exchanges()}
    return {name: [by_id[member] for member in members[name]] for name in names if name in members}


def read_tests(folder: Path, replies: int | None = None) -> dict[str, list[Exchange]]:
    """The test sets, or just that many replies of the random one."""
    sets = read_sets(folder, TEST_SETS)
    if replies is None:
        return sets
    return {"random": in_order(sample(sets["random"], replies, "part", lambda e: e.id))}
