from collections import Counter

import pytest

from pipeline.evaluation.drawing import describe_sets, draw_sets
from pipeline.records import Dialogue, Profile, Turn

SIZES = {"random": 300, "biased": 150, "whole": 10_000, "tuning": 100, "calibration": 100}


def dialogue(name, replies):
    presences = ("none", "robot")
    turns = tuple(Turn(n % 2, f"turn {n}", n > 0, presences[n % 2]) for n in range(replies + 1))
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
