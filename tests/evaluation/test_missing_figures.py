"""A figure that nothing supports is missing, with a reason where a classifier is the cause."""

import json
from dataclasses import replace

import pandas as pd
import pytest
from scipy.stats import binomtest

from pipeline.evaluation.calibration import with_threshold
from pipeline.evaluation.differences import paired_differences
from pipeline.evaluation.names import describe_instruments
from pipeline.evaluation.scores import score_replies
from pipeline.evaluation.summary import summarise
from pipeline.evaluation.withholding import withheld_metrics
from pipeline.generators.likelihoods import strangers_among, with_stranger
from pipeline.records import Dialogue, Exchange, Profile, Reply, Turn

PROFILE = Profile(sentences=("I bake.", "I swim.", "I sing."))
SAID = {"entailed": (0.9, 0.0), "neutral": (0.1, 0.1), "contradicted": (0.0, 0.99)}


def exchange(name, user=PROFILE, robot=PROFILE):
    return Exchange(Dialogue(str(name), (user, robot), (Turn(0, "hi"), Turn(1, "hen"))), 1)


def scores_of(verdicts, seed=0, profile=PROFILE):
    exchanges = [exchange(n, profile, profile) for n in range(len(verdicts))]
    replies = [
        Reply(e.id, "hen", entailment=SAID[verdict][0], contradiction=SAID[verdict][1])
        for e, verdict in zip(exchanges, verdicts, strict=True)
    ]
    return score_replies(replies, {"random": exchanges}, 0.9, "en").assign(seed=seed)


def summary_of(*scores):
    values, details = (own["random"] for own in summarise(pd.concat(scores), "en", 200, 0))
    json.dumps([values, details], allow_nan=False)
    return values, details


def test_no_verdict_gives_no_ratio():
    values, details = summary_of(scores_of(["neutral"] * 5))
    assert values["contradicted"] == 0
    assert "contradiction_ratio" not in values | details["intervals"]


def test_a_resample_or_a_seed_without_a_verdict_is_not_a_ratio_of_0():
    one = scores_of(["contradicted", *["neutral"] * 9])
    for scores in ([one], [one, scores_of(["neutral"] * 10, seed=1)]):
        values, details = summary_of(*scores)
        assert values["contradiction_ratio"] == 1
        assert details["intervals"]["contradiction_ratio"] == (1, 1)
        assert "contradiction_ratio" not in details["spread"]


def test_a_comparison_skips_a_missing_ratio_and_has_no_nan():
    rest = ["neutral"] * 9
    silent, false, true = (
        scores_of([verdict, *rest]) for verdict in ("neutral", "contradicted", "entailed")
    )
    assert "contradiction_ratio" not in paired_differences(silent, false, "en", 200, 0)
    found = paired_differences(false, true, "en", 200, 0)
    assert found["contradiction_ratio"].interval == (-1, -1)
    json.dumps(found, allow_nan=False)


def test_without_profiles_or_earlier_turns_the_judge_has_no_figure():
    values, _ = summary_of(scores_of(["neutral"] * 3, profile=Profile()))
    assert set(values) == {"f1", "bleu2", "distinct"}


def test_a_share_of_no_examples_is_missing():
    chats = {"n": 4, "contradictions": [0.95, 0.5], "others": [0.1, 0.2]}
    tests = {"judge": {"contradictions": [], "others": [0.95, 0.1], "turns": chats}}
    judge = with_threshold(tests, 0.9)["judge"]
    assert not {"contradictions_caught", "balanced_accuracy"} & set(judge)
    assert (judge["false_alarms"], judge["turns"]["balanced_accuracy"]) == (0.5, 0.75)


@pytest.mark.parametrize(("right", "n"), [(0, 3), (2, 3), (3, 3), (40, 100), (41, 100), (42, 100)])
def test_a_classifier_must_clearly_beat_the_commonest_label(right, n):
    withheld = withheld_metrics({"persona": {"accuracy": right / n, "n": n, "chance": 1 / 3}})
    is_better = binomtest(right, n, 1 / 3, alternative="greater").pvalue <= 0.05
    assert list(withheld) == ([] if is_better else ["bpacc"])


def test_a_threshold_that_catches_nothing_withholds_the_accusations_alone():
    test = {"accuracy": 0.9, "n": 90, "chance": 0.4, "contradictions": [0.8] * 30, "others": [0.1]}
    assert not withheld_metrics(with_threshold({"judge": test}, 0.7))
    withheld = withheld_metrics(with_threshold({"judge": test}, 0.9))
    assert list(withheld) == ["contradicted", "contradiction_ratio"]


def test_a_stranger_is_no_speaker_in_another_order_or_in_part():
    facts, other = PROFILE.sentences, Profile(sentences=("I bake.", "I fish."))
    same = [
        replace(PROFILE, sentences=own) for own in (facts[::-1], facts[:2], ("i swim", "i sing"))
    ]
    asked = exchange("a", PROFILE, Profile("male"))
    assert with_stranger(asked, same) is None
    assert with_stranger(asked, [*same, other]).user == other
    assert len(strangers_among([exchange(0), exchange(1, same[0])])) == 1


def test_a_judge_that_nothing_has_tested_is_said_to_be_weak():
    def said(judge):
        return describe_instruments({"classifiers": {"judge": judge}})

    assert "stock model" in said({"n": 0})[0]
    assert said({"n": 50}) == said({"n": 0, "turns": {}}) == []
