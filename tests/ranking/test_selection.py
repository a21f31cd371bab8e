import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.evaluation.verdicts import calibrate
from pipeline.ranking.rule import Rule
from pipeline.ranking.settings import SelectionSettings
from pipeline.ranking.tuning import Tuner
from pipeline.records import Candidate, Dialogue, Exchange, Generation, Profile, Turn

LIKELY, RELEVANT = Candidate("hen", -1.0, 1, -3.0), Candidate("fox", -2.0, 1, -0.1)


def settle(dev_gold, test_gold, weight="dev", cmim=True):
    sets = {
        name: [Exchange(Dialogue(name, (Profile(), Profile()), (Turn(0, "hi"), Turn(1, gold))), 1)]
        for name, gold in (("tuning", dev_gold), ("random", test_gold))
    }
    generations = {f"{n}:1": Generation(f"{n}:1", (LIKELY, RELEVANT), -1.0, 1) for n in sets}
    settings = SelectionSettings(weight, (-1.0, -0.5, 0.0, 0.1), 1.0, (1.0,))
    tuner = Tuner(generations, sets, settings, "en")
    rule = tuner.settle(cmim, {})
    return rule, tuner.sweep(rule)


def test_the_score_is_equation_32_with_a_floor():
    assert Rule(0.3, 0.5).score(Candidate("", -6.0, 4, -2.0)) == pytest.approx(-3 + 0.6)
    assert Rule(1.0, 0.0).score(Candidate("", -6.0, 4, -99.0)) == pytest.approx(-6 + math.log(1e4))
    assert Rule(0.3, 1.0).score(Candidate("", -6.0, 4)) == -1.5


def test_the_weight_is_fitted_on_dev_alone_and_ties_go_to_the_least():
    assert settle("fox", "hen")[0] == Rule(-0.5, 1.0)
    assert settle("hen", "fox")[0] == Rule(0.0, 1.0)


def test_a_given_weight_stands_and_joins_the_sweep():
    rule, sweep = settle("hen", "fox", weight=-2.0)
    assert rule.cmim_weight == -2.0
    assert [point["weight"] for point in sweep] == [-2.0, -1.0, -0.5, 0.0, 0.1, 0.3]
    assert [point["random"] for point in sweep] == [1, 1, 1, 0, 0, 0]


def test_without_cmim_there_is_no_weight():
    assert settle("fox", "fox", cmim=False)[0] == Rule(0.0, 1.0)


def test_weights_take_the_place_of_equation_32():
    rule = Rule(0.0, 1.0, {"likelihood": 2.0, "grounding": 10.0, "repetition": -1.0})
    assert rule.score(Candidate("", -6.0, 4, -2.0, signals={"grounding": 0.5})) == -3 + 5
    assert rule.formula == "2 * log_prob / length^1 + 10 * grounding - repetition"
    assert Rule(-0.5, 0.0).formula == "log_prob / length^0 + 0.5 * relevance"


def test_fitted_weights_recover_how_f1_follows_from_the_signals_on_dev_alone():
    chance, generations, sets = random.Random(0), {}, {"tuning": [], "random": []}
    for number, (name, members) in enumerate([*sets.items()] * 20):
        turns = Turn(0, "hi"), Turn(1, "hen fox owl elk")
        members.append(Exchange(Dialogue(str(number), (Profile(), Profile()), turns), 1))
        candidates, offset = [], chance.random()  # an offset shared by rivals decides nothing
        for right in range(5):  # F1 is a quarter of it
            text = " ".join(turns[1].text.split()[:right] + ["cod"] * (4 - right))
            noise = chance.random()
            signals = {"sum": right + noise + offset, "noise": noise, "liked": chance.random()}
            candidates.append(Candidate(text, -1.0, 1, signals=signals if name == "tuning" else {}))
        generations[members[-1].id] = Generation(members[-1].id, tuple(candidates), -1.0, 1)
    tuner = Tuner(generations, sets, SelectionSettings(0.0, (0.0,), 1.0, (1.0,)), "en")
    rule = tuner.settle(True, {"sum": "dev", "noise": "dev", "liked": 3})
    assert rule.weights == {"sum": 25, "noise": -25, "liked": 3}


PROBABILITY = st.integers(0, 20).map(lambda twentieths: twentieths / 20)


@given(st.lists(st.tuples(PROBABILITY, PROBABILITY), min_size=1, max_size=30), PROBABILITY)
def test_the_threshold_is_the_lowest_that_keeps_to_the_rate(human, rate):
    def accused(threshold):
        return sum(c > threshold and c > e for e, c in human)

    allowed = [t / 20 for t in range(10, 21) if accused(t / 20) <= rate * len(human)]
    assert calibrate(human, rate) == min(allowed)
