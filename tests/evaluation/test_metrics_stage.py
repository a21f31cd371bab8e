from dataclasses import replace

import pytest

from pipeline.evaluation.digests import set_digest
from pipeline.sets import read_sets
from pipeline.tables import read_replies
from tests.audit.small_run import (
    DATA,
    METRICS,
    edit_json,
    edit_replies,
    enter_copy,
    read_json,
    run_stage,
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


@pytest.mark.parametrize(
    ("absent", "fields", "left"),
    [
        (["judge"], ["entailment", "contradiction"], {"bpacc"}),
        (["persona"], ["mention"], {"entailed", "contradicted"}),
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
    assert metrics == {"ppl", "f1", "bleu2", "distinct"} | left
    assert not set(absent) & set(read_json(METRICS / "classifiers.json"))
    assert (read_json(CALIBRATION)["threshold"] is None) == ("judge" in absent)
