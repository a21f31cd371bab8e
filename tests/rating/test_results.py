"""Every rating here is drawn at random; the oracles are statsmodels and scipy."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from statsmodels.stats.multitest import multipletests

from pipeline.errors import InputError
from pipeline.rating.inference import agreement, paired_test

WORDS = {"mle": "tea", "bpdg": "jam", "bpdg_alpha": "pie"}
LABELS = ("consistent", "neutral", "contradictory")


def near(value):
    return pytest.approx(value, abs=1e-4)


def reply_of(system, n):
    return f"gold {n}" if system == "human" else f"{WORDS[system] if n else 'the same'} {n} of 4"


def test_a_whole_study_matches_the_oracles(project):
    project.rate("export")
    random, systems = np.random.default_rng(0), [*WORDS, "human"]
    drawn = {reply_of(s, n): random.integers(3, size=(3, 5)) for s in systems for n in range(12)}
    headers = list(project.rows()[0])[-5:]
    choices = [(0, 1, 2)] * 3 + [LABELS, (1, 2, 3)]
    for rater in range(3):

        def answer(reply, header, rater=rater):
            column = headers.index(header)
            return choices[column][drawn[reply][rater, column]]

        project.fill(rater + 1, answer)
    results = project.results()
    assert (results["version"], results["reference"]) == (1, "bpdg")

    worth = {"consistent": (1, 0, 0), "contradictory": (0, 0, 1), "fluency_1_to_3": (1, 2, 3)}
    for set_name, contexts in ("random", range(8)), ("biased", range(6, 12)):
        replies = {system: [reply_of(system, n) for n in contexts] for system in systems}
        distinct = sorted(set().union(*replies.values()))
        for column, figures in enumerate(results["sets"][set_name]["criteria"].values()):
            table, _ = aggregate_raters([drawn[reply][:, column] for reply in distinct], 3)
            assert figures["agreement"]["fleiss_kappa"] == near(fleiss_kappa(table))
            assert figures["agreement"]["free_marginal_kappa"] == near(fleiss_kappa(table, "rand"))
            for measure, rows in figures["measures"].items():
                values = np.array(worth.get(measure, (0, 1, 2)))
                means = {
                    system: [values[drawn[reply][:, column]].mean() for reply in own]
                    for system, own in replies.items()
                }
                tests = {s: stats.ttest_rel(means[s], means["bpdg"]) for s in means if s != "bpdg"}
                adjusted = multipletests([test.pvalue for test in tests.values()], method="holm")[1]
                for (system, test), p_holm in zip(tests.items(), adjusted, strict=True):
                    assert rows[system]["mean"] == near(np.mean(means[system]))
                    assert rows[system]["test"]["p"] == near(test.pvalue)
                    assert rows[system]["test"]["p_holm"] == near(p_holm)
                    assert rows[system]["test"]["interval"] == near(test.confidence_interval())

    report = (project.folder / "results.md").read_text()
    mean = np.mean([drawn[reply_of("bpdg", n)][:, 0] for n in range(6, 12)])
    for text in (report, project.output):
        assert f"{mean:.2f} (paper: 1.87)" in text
        assert text.count("(paper: 22.7%)") == 1
        assert "Incomplete" not in text
        assert "gold" not in text


def test_a_strict_raters_blanks_make_no_difference_between_systems(project):
    project.rate("export", "--raters", 2, "--criteria", "fluency")
    project.fill(1, lambda *_: 2)
    project.fill(2, lambda reply, _: 0 if reply.startswith("tea") else None)
    criterion = project.results("--reference", "human")["sets"]["biased"]["criteria"]["fluency"]
    row = criterion["measures"]["fluency"]["mle"]
    assert (row["mean"], row["test"]["difference"], row["test"]["p"]) == (1, 0, 1)
    with pytest.raises(InputError, match="--reference: no s2s"):
        project.results("--reference", "s2s")


def test_what_nobody_rated_has_no_figure(project):
    project.rate("export", "--raters", 1)
    project.fill(1, lambda reply, header: 1 if (reply, header) == ("gold 0", "fluency") else None)
    criterion = project.results()["sets"]["random"]["criteria"]["fluency"]
    assert criterion["agreement"]["fleiss_kappa"] is None
    rows = criterion["measures"]["fluency"]
    assert (rows["human"]["mean"], rows["human"]["test"], rows["mle"]["mean"]) == (1, None, None)


def test_agreement_with_missing_ratings_counts_pairs():
    items = [[0, 0, 1], [2, 2], [0, 1, 2, 2], [1], []]
    observed = np.mean([np.mean([a == b for a, b in combinations(i, 2)]) for i in items[:3]])
    chance = sum(np.mean([i.count(c) / len(i) for i in items[:3]]) ** 2 for c in range(3))
    assert agreement(np.array([[item.count(c) for c in range(3)] for item in items])) == {
        "items": 3,
        "fleiss_kappa": near((observed - chance) / (1 - chance)),
        "free_marginal_kappa": near((observed - 1 / 3) / (2 / 3)),
    }


def test_one_answer_throughout_has_only_a_free_marginal_kappa():
    figures = agreement(np.array([[0, 0, 3]] * 7))
    assert (figures["fleiss_kappa"], figures["free_marginal_kappa"]) == (None, 1)


def test_a_constant_difference_takes_the_sign_test():
    assert paired_test(np.full(6, 1 / 3))["p"] == near(stats.binomtest(6, 6).pvalue)
