"""The replies that systems are tuned and tested on."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from .errors import InputError
from .records import Dialogues, Exchange
from .sampling import sample
from .tables import DIALOGUES, read_dialogues, write_records

TEST_SETS = ("random", "biased")
WHOLE = "whole"  # the test's replies for their likelihood alone, which is cheap enough for all
MEMBERS, _DIALOGUES = "members.json", "dialogues.parquet"


def draw_sets(
    dev: Dialogues, test: Dialogues, test_biased: Dialogues, sizes: Mapping[str, int], seed: int
) -> dict[str, list[Exchange]]:
    def gold(dialogues: Dialogues) -> Iterator[Exchange]:
        return (e for dialogue in dialogues() for e in dialogue.exchanges() if e.reply.is_gold)

    has_own_biased_set = any(gold(test_biased))
    personal = (exchange for exchange in gold(test) if exchange.reply.presence != "none")
    pools = {
        "random": gold(test),
        "biased": gold(test_biased) if has_own_biased_set else personal,
        WHOLE: gold(test),
        "tuning": gold(dev),
        "calibration": gold(dev),
    }
    sets = {name: sample(pool, sizes[name], seed, lambda e: e.id) for name, pool in pools.items()}
    if sizes["biased"] and not sets["biased"]:
        raise InputError("no test reply mentions a profile; set sets.biased to 0 to do without")
    for name in ("random", "tuning"):
        if len({exchange.dialogue.id for exchange in sets[name]}) < min(2, sizes[name]):
            raise InputError(
                f"the {name} set needs replies from at least two dialogues; "
                f"give more data, or raise filter.dev_share and filter.test_share"
            )
    return {name: in_order(exchanges) for name, exchanges in sets.items() if exchanges}


def in_order(exchanges: Iterable[Exchange]) -> list[Exchange]:
    """Each once, with a dialogue's replies together so that they can share its encoding."""
    once = {exchange.id: exchange for exchange in exchanges}
    return sorted(once.values(), key=lambda exchange: (exchange.dialogue.id, exchange.turn))


def union(sets: Mapping[str, Sequence[Exchange]]) -> list[Exchange]:
    return in_order(exchange for exchanges in sets.values() for exchange in exchanges)


def write_sets(folder: Path, sets: Mapping[str, Sequence[Exchange]]) -> None:
    dialogues = {exchange.dialogue.id: exchange.dialogue for exchange in union(sets)}
    write_records(folder / _DIALOGUES, DIALOGUES, dialogues.values())
    members = {name: [exchange.id for exchange in exchanges] for name, exchanges in sets.items()}
    (folder / MEMBERS).write_text(json.dumps(members, indent=1) + "\n")


def read_sets(folder: Path, names: Iterable[str]) -> dict[str, list[Exchange]]:
    members = json.loads((folder / MEMBERS).read_bytes())
    by_id = {e.id: e for d in read_dialogues(folder / _DIALOGUES) for e in d.exchanges()}
    return {name: [by_id[member] for member in members[name]] for name in names if name in members}


def read_tests(folder: Path, replies: int | None = None) -> dict[str, list[Exchange]]:
    """The test sets, or just that many replies of the random one."""
    sets = read_sets(folder, TEST_SETS)
    if replies is None:
        return sets
    return {"random": in_order(sample(sets["random"], replies, "part", lambda e: e.id))}
