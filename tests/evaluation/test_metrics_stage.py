import math
from dataclasses import replace

import pytest

from pipeline.cli.comparing import compare
from pipeline.cli.showing import show
from pipeline.evaluation.digests import set_digest
from pipeline.evaluation.scores import parse_scores
from pipeline.records import Evidence
from pipeline.sets import read_sets
from pipeline.tables import read_replies
from tests.audit.small_run import (
    DATA,
    METRICS,
    edit_json,
    edit_replies,
    enter_copy,
    invoke,
    read_json,
    run_stage,
    write_json,
)

CALIBRATION = "models/demo/calibration.json"


@pytest.fixture(autouse=True)
def project(tmp_path_factory, monkeypatch):
    enter_copy(tmp_path_factory, monkeypatch)


def test_a_run_keeps_its_threshold_and_its_sets_digests():
    sets, details = read_sets(DATA / "sets", ["calibration", "biased"]), METRICS / "details.json"
    dev = {exchange.id for exchange in sets["calibration"]}
    human = [r for r in read_replies(DATA / "measured/human.parquet") if r.exchange in dev]
    third_highest = sorted(reply.contradiction for reply in human)[-3]  # 4% of 50 may lie above
    assert read_json(CALIBRATION)["threshold"] == third_highest
    assert read_json(details)["classifiers"]["judge"]["contradictions_caught"] == 0.5
    assert read_json(details)["systems"]["bpdg"]["biased"]["digest"] == set_digest(sets["biased"])
    assert read_json(METRICS / "summary.json")["bpdg"]["random"]["f1"] == 1
    assert sets["biased"][0].reply.text not in (METRICS / "scores/human.jsonl").read_text()


def test_the_whole_set_has_perplexity_and_the_swap_gap_alone():
    summary, details = read_json(METRICS / "summary.json"), read_json(METRICS / "details.json")
    whole = read_sets(DATA / "sets", ["whole"])["whole"]
    assert summary["bpdg"]["whole"] == {"ppl": round(math.exp(2), 4), "swap_gap": 2}
    assert summary["mle_ul_cn"]["whole"]["swap_gap"] == 0
    own = details["systems"]["bpdg"]["whole"]
    assert (own["n"], own["intervals"]["swap_gap"]) == (len(whole), [2, 2])
    assert 0 < own["swapped"] == sum(e.reply.presence == "user" for e in whole) < len(whole)


def test_the_human_replies_get_the_labels_that_the_corpus_has():
    exchanges = read_sets(DATA / "sets", ["random"])["random"]
    human = read_json(METRICS / "summary.json")["human"]["random"]
    for side in ("user", "robot"):
        share = sum(exchange.reply.presence == side for exchange in exchanges) / len(exchanges)
        assert 0 < human[f"about_{side}"] == round(share, 4)


@pytest.mark.parametrize(
    ("entailment", "user_entailment", "confusion"), [(0.2, 0.9, 1), (0.2, 0.4, 0), (0.8, 0.9, 0)]
)
def test_a_confused_reply_states_the_users_fact_and_none_of_the_robots(
    entailment, user_entailment, confusion
):
    judged = {"entailment": entailment, "user_entailment": user_entailment}
    edit_replies(DATA / "measured/bpdg-0/bpdg.parquet", lambda reply: replace(reply, **judged))
    run_stage("metrics")
    own = read_json(METRICS / "summary.json")["bpdg"]["random"]
    assert own["role_confusion"] == confusion
    ratio = own["contradicted"] / (own["entailed"] + own["contradicted"])
    assert own["contradiction_ratio"] == pytest.approx(ratio, abs=1e-3)


@pytest.mark.parametrize(
    ("absent", "fields", "left"),
    [
        (["judge"], ["entailment", "contradiction"], {"bpacc"}),
        (
            ["persona"],
            ["mention"],
            {"entailed", "contradicted", "contradiction_ratio", "role_confusion"},
        ),
        (["judge", "persona"], ["mention", "entailment", "contradiction"], set()),
    ],
)
def test_a_run_without_a_classifier_lacks_only_its_metrics(absent, fields, left):
    edit_json(DATA / "classifier_tests.json", lambda tests: [tests.pop(name) for name in absent])
    for name in absent:
        (DATA / "provenance" / f"{name}.json").unlink()
    for path in (DATA / "measured").rglob("*.parquet"):
        edit_replies(path, lambda reply: replace(reply, **dict.fromkeys(fields)))
    run_stage("metrics")
    metrics = set(read_json(METRICS / "summary.json")["bpdg"]["random"])
    assert metrics == {"ppl", "f1", "bleu2", "distinct", "about_user", "about_robot"} | left
    assert not set(absent) & set(read_json(METRICS / "classifiers.json"))
    assert (read_json(CALIBRATION)["threshold"] is None) == ("judge" in absent)


def test_a_judges_test_with_no_contradiction_gives_no_share_of_them():
    edit_json(
        DATA / "classifier_tests.json", lambda tests: tests["judge"].update(contradictions=[])
    )
    run_stage("metrics")
    assert (
        "contradictions_caught" not in read_json(METRICS / "details.json")["classifiers"]["judge"]
    )


def test_a_classifier_at_chance_gives_no_figure_and_the_run_says_why(capsys):
    guessing = {"accuracy": 0.35, "chance": 0.34, "n": 200}
    edit_json(DATA / "classifier_tests.json", lambda tests: tests["judge"].update(guessing))
    run_stage("metrics")
    judged = {"entailed", "contradicted", "contradiction_ratio", "role_confusion"}
    metrics = set(read_json(METRICS / "summary.json")["bpdg"]["random"])
    assert "bpacc" in metrics
    assert not judged & metrics
    assert set(read_json(METRICS / "details.json")["withheld"]) == judged
    assert set(read_json(CALIBRATION)["withheld"]) == judged
    write_json(METRICS / "card.json", {"sources": {}})
    for said in (capsys.readouterr().out, invoke(show).stdout, invoke(compare, "main").stdout):
        assert "the judge is no better than chance: it gets 70 of 200" in said


def test_the_scores_point_to_a_verdicts_evidence_without_its_text():
    accused = {"contradiction": 0.9999, "contradicts": Evidence("fact", 2, "I never swim")}
    edit_replies(DATA / "measured/bpdg-0/bpdg.parquet", lambda reply: replace(reply, **accused))
    run_stage("metrics")
    stored = (METRICS / "scores/bpdg.jsonl").read_bytes()
    first = parse_scores(stored, "").iloc[0]
    assert (first["contradicted"], first["fact"], first["probability"]) == (1, 2, 0.9999)
    assert b"I never swim" not in stored
