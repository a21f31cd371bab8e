import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pipeline.evaluation.bootstrap import interval, resampled_metrics
from pipeline.evaluation.differences import holm, paired_differences

TURNS = 5


def table(f1, turns=TURNS, **columns):
    ids = [f"d{n // turns}:{n % turns}" for n in range(len(f1))]
    counts = ("length", "gold_length", "unigram_matches", "unigrams", "bigram_matches", "bigrams")
    fixed = {"id": ids, "reply": "", "seed": 0, "f1": f1} | dict.fromkeys(counts, 1)
    return pd.DataFrame(fixed | columns)


def clustered(random, dialogues, spread):
    """Noise of which most is shared by a dialogue's replies."""
    shared = random.normal(0, spread, dialogues).repeat(TURNS)
    return shared + random.normal(0, spread / 2, dialogues * TURNS)


def simulate(trials, dialogues=100, resamples=400):
    """For each metric, the share of intervals that hold the true change, and of p under 0.05."""
    random, size = np.random.default_rng(0), dialogues * TURNS
    truth = {"f1": 0.02, "ppl": np.exp(3.1) - np.exp(3.0), "entailed": 0.0}
    covered, alarms = dict.fromkeys(truth, 0), 0
    for trial in range(trials):
        ease, tokens = clustered(random, dialogues, 0.1), random.integers(3, 20, size)
        chances = random.beta(2, 6, (2, dialogues)).repeat(TURNS, axis=1)
        before, after = (
            table(
                0.3 + 0.02 * side + ease + clustered(random, dialogues, 0.03),
                gold_log_prob=-tokens * (3 + 0.1 * side + ease + clustered(random, dialogues, 0.1)),
                gold_tokens=tokens,
                entailed=random.binomial(1, chances[side]),
            )
            for side in (0, 1)
        )
        found = paired_differences(before, after, "en", resamples, trial)
        for name, change in truth.items():
            covered[name] += found[name].interval[0] <= change <= found[name].interval[1]
        alarms += found["entailed"].p < 0.05
    return {name: count / trials for name, count in covered.items()}, alarms / trials


def test_intervals_cover_the_truth_about_95_times_in_100():
    coverage, false_alarms = simulate(80)
    assert 0.91 <= np.mean(list(coverage.values())) <= 0.98
    assert false_alarms <= 0.12


@pytest.mark.slow
def test_coverage_of_each_metric_in_many_trials():
    coverage, false_alarms = simulate(1000, resamples=2000)
    assert all(0.925 <= share <= 0.97 for share in coverage.values()), coverage
    assert 0.03 <= false_alarms <= 0.07


def test_the_interval_and_p_agree_with_scipy_on_dialogue_means():
    random = np.random.default_rng(1)
    old = 0.3 + clustered(random, 60, 0.1)
    new = old + 0.01 + clustered(random, 60, 0.03)
    shuffled = table(new).sample(frac=1, random_state=0)
    found = paired_differences(table(old), shuffled, "en", 8000, 0)["f1"]
    means = (new - old).reshape(-1, TURNS).mean(1)
    oracle = stats.bootstrap([means], np.mean, method="percentile", rng=random)
    assert found.interval == pytest.approx(oracle.confidence_interval, abs=5e-4)
    assert found.p == pytest.approx(stats.ttest_1samp(means, 0).pvalue, rel=0.2)


def test_copying_a_dialogues_replies_adds_no_confidence():
    values = np.random.default_rng(2).random(30)
    once, copied = (resampled_metrics(table(values.repeat(n), n), 200, 0)["f1"] for n in (1, 9))
    assert interval(once) == pytest.approx(interval(copied))


@pytest.mark.parametrize(("dialogues", "p"), [(1, 1.0), (3, 0.25), (11, 2**-10)])
def test_a_few_dialogues_that_agree_prove_little(dialogues, p):
    before, after = (table([value] * dialogues * TURNS) for value in (0.25, 0.5))
    assert paired_differences(before, after, "en", 50, 0)["f1"].p == p


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
