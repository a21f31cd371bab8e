import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.evaluation.selection import Rule, settle_rule
from pipeline.evaluation.settings import SelectionSettings
from pipeline.evaluation.verdicts import calibrate
from pipeline.records import Candidate, Dialogue, Exchange, Generation, Profile, Turn

LIKELY, RELEVANT = Candidate("hen", -1.0, 1, -3.0), Candidate("fox", -2.0, 1, -0.1)


def settle(dev_gold, test_gold, weight="dev", cmim=True):
    sets = {
        name: [Exchange(Dialogue(name, (Profile(), Profile()), (Turn(0, "hi"), Turn(1, gold))), 1)]
        for name, gold in (("tuning", dev_gold), ("random", test_gold))
    }
    generations = {f"{n}:1": Generation(f"{n}:1", (LIKELY, RELEVANT), -1.0, 1) for n in sets}
    settings = SelectionSettings(weight, (-1.0, -0.5, 0.0, 0.1), 1.0, (1.0,))
    return settle_rule(generations, sets, settings, cmim, "en")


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


def test_without_cmim_there_is_no_weight_and_no_sweep():
    assert settle("fox", "fox", cmim=False) == (Rule(0.0, 1.0), [])


PROBABILITY = st.integers(0, 20).map(lambda twentieths: twentieths / 20)


@given(st.lists(st.tuples(PROBABILITY, PROBABILITY), min_size=1, max_size=30), PROBABILITY)
def test_the_threshold_is_the_lowest_that_keeps_to_the_rate(human, rate):
    def accused(threshold):
        return sum(c > threshold and c > e for e, c in human)

    allowed = [t / 20 for t in range(10, 21) if accused(t / 20) <= rate * len(human)]
    assert calibrate(human, rate) == min(allowed)
