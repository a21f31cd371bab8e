from collections import Counter
from dataclasses import replace

import pytest

from pipeline.evaluation.drawing import describe_sets, draw_sets
from pipeline.records import Dialogue, Profile, Turn

SIZES = {"random": 300, "biased": 150, "whole": 10_000, "tuning": 100, "calibration": 100}


def dialogue(name, replies):
    presences = ("none", "robot")
    turns = tuple(Turn(n % 2, f"{name} {n}", n > 0, presences[n % 2]) for n in range(replies + 1))
    return Dialogue(str(name), (Profile(), Profile()), turns)


def draw(dialogues):
    return draw_sets(dialogues.copy, dialogues.copy, list, SIZES, 0)


def test_the_biased_set_meets_the_random_one_only_by_chance():
    sets = draw([dialogue(n, 6) for n in range(500)])
    random, biased = ({exchange.id for exchange in sets[name]} for name in ("random", "biased"))
    assert (len(random), len(biased), len(sets["whole"])) == (300, 150, 3000)
    assert {exchange.reply.presence for exchange in sets["biased"]} == {"robot"}
    assert 5 < len(random & biased) < 30  # a tenth of the replies is in the random set


@pytest.mark.parametrize(
    ("others", "replies", "share"), [(1, 1, 0.5), (30, 3, 0.2), (400, 6, 0.05)]
)
def test_one_long_chat_fills_no_set(others, replies, share):
    dialogues = [dialogue("long", 5000), *(dialogue(n, replies) for n in range(others))]
    sets = draw(dialogues)
    for exchanges in sets.values():
        assert sum(e.dialogue.id == "long" for e in exchanges) <= share * len(exchanges)
    taken = Counter(exchange.dialogue.id for exchange in sets["whole"])
    assert taken["long"]
    assert taken.total() - taken["long"] == others * replies
    said = list(describe_sets(sets, {"test": dialogues.copy}))
    assert f"leaves out {5000 - taken['long']:,} replies of 1 long" in said[-1]


def test_an_exact_repeat_counts_once():
    whole = dialogue("a", 4)
    swapped = tuple(replace(turn, speaker=1 - turn.speaker) for turn in whole.turns)
    dialogues = [
        replace(whole, id="start", turns=whole.turns[:3]),
        whole,
        replace(whole, id="swapped", turns=swapped),
        replace(whole, id="end", turns=(Turn(0, "a 2"), *whole.turns[3:])),
        replace(whole, id="stranger", profiles=(Profile("male"), Profile())),
    ]
    sets = draw(dialogues)
    taken = Counter(exchange.dialogue.id for exchange in sets["random"])
    assert taken == {"start": 2, "a": 2, "end": 2, "stranger": 4}
    assert "test: left out 6 repeats" in list(describe_sets(sets, {"test": dialogues.copy}))[-1]


def test_without_a_personal_reply_there_is_no_biased_set():
    dialogues = [dialogue(n, 2) for n in range(3)]
    assert "mentions" not in "".join(describe_sets({}, {"test": dialogues.copy}))
    dialogues = [replace(d, turns=d.turns[::2]) for d in dialogues]
    sets = draw(dialogues)
    assert set(sets) == set(SIZES) - {"biased"}
    assert "no test reply mentions" in list(describe_sets(sets, {"test": dialogues.copy}))[-1]
