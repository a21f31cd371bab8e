import math
import random
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import InputError
from pipeline.evaluation.verdicts import calibrate
from pipeline.ranking.rule import Rule
from pipeline.ranking.settings import SelectionSettings
from pipeline.ranking.tuning import FEWEST_REPLIES, Tuner
from pipeline.records import Candidate, Dialogue, Exchange, Generation, Profile, Turn

LIKELY, RELEVANT = Candidate("hen", -1.0, 1, -3.0), Candidate("fox", -2.0, 1, -0.1)


def tuner_for(dev_gold, test_gold, weight="dev", replies=FEWEST_REPLIES):
    def exchange(name, gold):
        return Exchange(Dialogue(name, (Profile(), Profile()), (Turn(0, "hi"), Turn(1, gold))), 1)

    sets = {
        name: [exchange(f"{name}{n}", gold) for n in range(replies)]
        for name, gold in (("tuning", dev_gold), ("random", test_gold))
    }
    generations = {
        e.id: Generation(e.id, (LIKELY, RELEVANT), -1.0, 1) for own in sets.values() for e in own
    }
    settings = SelectionSettings(weight, (-1.0, -0.5, 0.0, 0.1), 1.0, (1.0,))
    return Tuner(generations, sets, settings, "en")


def settle(dev_gold, test_gold, weight="dev", cmim=True):
    tuner = tuner_for(dev_gold, test_gold, weight)
    rule = tuner.settle(cmim, {})
    return rule, tuner.sweep(rule)


def test_the_score_is_equation_32_with_a_floor():
    assert Rule(0.3, 0.5).score(Candidate("", -6.0, 4, -2.0)) == pytest.approx((-6 + 0.6) / 2)
    assert Rule(1.0, 0.0).score(Candidate("", -6.0, 4, -99.0)) == pytest.approx(-6 + math.log(1e4))
    assert Rule(0.3, 1.0).score(Candidate("", -6.0, 4)) == -1.5


@pytest.mark.parametrize("penalty", [0.0, 1.0, 2.0])
def test_a_length_penalty_never_changes_the_order_of_equally_long_candidates(penalty):
    likely, irrelevant = Candidate("a", -10.0, 17, -0.1), Candidate("b", -12.0, 17, -5.0)
    assert Rule(0.3, penalty).choose([likely, irrelevant]) is likely
    assert Rule(0.5, penalty).choose([likely, irrelevant]) is irrelevant


def test_a_stored_rule_of_format_1_keeps_its_scores():
    candidate, old = Candidate("", -6.0, 4, -2.0), {"cmim_weight": 0.3, "length_penalty": 0.5}
    assert Rule.read(old).score(candidate) == pytest.approx(-6 / 2 + 0.6)
    assert Rule.read(asdict(Rule.read(old))) == Rule.read(old)
    assert Rule.read(asdict(Rule(0.3, 0.5))) == Rule(0.3, 0.5)
    with pytest.raises(InputError, match="rule of format 3"):
        Rule.read(old | {"format": 3})


def test_nothing_is_fitted_on_a_handful_of_replies():
    few, weights = tuner_for("fox", "fox", replies=6), {"likelihood": "dev", "echo": -3}
    assert tuner_for("fox", "fox").settle(True, weights).weights["likelihood"] < 0
    assert few.settle(True, weights).weights == {"likelihood": 10, "echo": -3}
    assert few.settle(True, {}) == Rule(0.3, 1.0)
    assert "for likelihood, since fitting takes 50 tuning replies" in few.caveat(True, weights)
    assert "for cmim_weight," in few.caveat(True, {})
    assert few.caveat(False, {}) is tuner_for("fox", "fox").caveat(True, weights) is None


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
    assert Rule(-0.5, 0.0).formula == "(log_prob + 0.5 * relevance) / length^0"


def test_fitted_weights_recover_how_f1_follows_from_the_signals_on_dev_alone():
    chance, generations, sets = random.Random(0), {}, {"tuning": [], "random": []}
    for number, (name, members) in enumerate([*sets.items()] * FEWEST_REPLIES):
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


@given(st.lists(PROBABILITY, min_size=1, max_size=30), PROBABILITY)
def test_the_threshold_is_the_lowest_that_keeps_to_the_rate(human, rate):
    def accused(threshold):
        return sum(own > threshold for own in human)

    allowed = [t / 20 for t in range(10, 21) if accused(t / 20) <= rate * len(human)]
    assert calibrate(human, rate) == min(allowed)
