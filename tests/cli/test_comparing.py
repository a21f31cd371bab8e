import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pipeline.cli.comparing import compare
from pipeline.corpus.ids import opaque
from pipeline.errors import InputError
from pipeline.evaluation.names import INTERVIEW_KINDS, INTERVIEW_VERDICTS
from pipeline.evaluation.scores import parse_scores, write_scores
from tests.audit.small_run import (
    DATA,
    METRICS,
    commit,
    edit_json,
    edit_params,
    edit_replies,
    enter_copy,
    git,
    invoke,
    read_json,
    run_stage,
)

MARKUP = "`` <img src=x> @all | \x1b[2J\n# 猫"


@pytest.fixture(autouse=True)
def project(tmp_path_factory, monkeypatch):
    return enter_copy(tmp_path_factory, monkeypatch)


def compared(*arguments):
    result = invoke(compare, *arguments, "--json")
    return json.loads(result.stdout), result.exit_code


def verdicts(report, system="bpdg", test_set="random"):
    rows = (row for row in report["metrics"] if (row["system"], row["set"]) == (system, test_set))
    return {row["metric"]: row["verdict"] for row in rows}


def edit_scores(edit):
    path = METRICS / "scores/bpdg.jsonl"
    write_scores(path, edit(parse_scores(path.read_bytes(), path.name)))


def test_an_unchanged_run_is_one_line():
    result = invoke(compare, "main")
    assert (result.stdout, result.exit_code) == ("From main to the working tree: 62 same\n", 0)


def test_a_regression_is_found_from_git_alone(project, monkeypatch):
    old = read_json(METRICS / "summary.json")["bpdg"]["random"]
    git("switch", "-c", "worse")
    edit_replies(DATA / "measured/bpdg-0/bpdg.parquet", lambda reply: replace(reply, text=MARKUP))
    edit_params(lambda params: params["decoding"].update(beams=4))
    edit_json(DATA / "raw/sources.json", lambda s: s["files"]["train"].update(sha256="f" * 64))
    edit_json(DATA / "provenance/bpdg-0.json", lambda model: model.update(weights={}))
    run_stage("metrics")
    new = read_json(METRICS / "summary.json")["bpdg"]["random"]
    commit()
    git("clone", "--no-checkout", ".", "../clone")
    monkeypatch.chdir(project.parent / "clone")

    report, status = compared("main", "worse")  # which a clone has as origin/main
    assert (status, report["regression"]) == (3, True)
    assert verdicts(report)["f1"] == verdicts(report)["bleu2"] == "worse"
    assert (verdicts(report)["ppl"], verdicts(report)["distinct"]) == ("same", "untested")
    for row in report["metrics"][:11]:
        expected = old[row["metric"]], new[row["metric"]]
        assert (row["before"], row["after"]) == pytest.approx(expected, abs=1e-4)
    assert report["params"] == [{"name": "decoding.beams", "before": 20, "after": 4}]
    assert [change["name"] for change in report["data"]] == ["source train"]
    assert report["retrained"] == ["bpdg-0"]
    assert [(r["after"], r["changes"]["f1"]) for r in report["replies"]] == [(MARKUP, -1)] * 5

    backwards, status = compared("worse", "origin/main")
    assert (status, verdicts(backwards)["f1"]) == (0, "better")

    quoted = r'"`` <img src=x> @all | \u001b[2J\n# 猫"'
    assert f"after:  {quoted}\n" in invoke(compare, "origin/main", "worse").stdout
    markdown = invoke(compare, "origin/main", "worse", "--markdown").stdout
    assert f"  - after:  ``` {quoted} ```\n" in markdown
    assert "| bpdg " in markdown


def test_lower_is_better_for_perplexity_and_contradiction():
    edit_scores(lambda s: s.assign(gold_log_prob=s["gold_log_prob"] / 2))
    edit_scores(lambda s: s.assign(contradicted=s["contradicted"] * 0 + 1))
    found = verdicts(compared("main")[0])
    assert (found["ppl"], found["contradicted"]) == ("better", "worse")


def test_whom_the_replies_are_about_is_no_regression():
    edit_scores(lambda scores: scores.assign(about_user=scores["about_user"] * 0 + 1))
    commit()
    for revisions in (["HEAD~", "HEAD"], ["HEAD", "HEAD~"]):
        report, status = compared(*revisions)
        assert (verdicts(report)["about_user"], status) == ("changed", 0)


def test_a_change_that_is_significant_only_alone_raises_no_alarm():
    def spoil_seven_dialogues(scores):
        dialogues = scores["id"].str.partition(":")[0]
        firsts = scores[scores["set"] == "random"].groupby(dialogues).head(1).index[:7]
        scores.loc[firsts, "f1"] = 0.0
        return scores

    edit_scores(spoil_seven_dialogues)
    report, status = compared("main")
    assert report["metrics"][1]["interval"][1] < 0
    assert (verdicts(report)["f1"], status) == ("unclear", 0)


def test_two_systems_of_one_run():
    report, status = compared("--systems", "bpdg,mle_ul_cn")
    assert (verdicts(report, "bpdg -> mle_ul_cn")["f1"], status) == ("worse", 3)
    assert {"name": "system.ranker", "before": "cmim", "after": "likelihood"} in report["params"]
    assert {"name": "rule.0.cmim_weight", "before": -1.0, "after": 0.0} in report["params"]
    shutil.rmtree(METRICS)
    report, _ = compared("main", "--systems", "bpdg,human")
    assert {(*r["metrics"], r["reason"]) for r in report["refused"]} == {
        ("ppl", "measured on one side only"),
        (*INTERVIEW_VERDICTS, *INTERVIEW_KINDS, "measured on one side only"),
        ("ppl", "swap_gap", "measured on one side only"),
    }


@pytest.mark.parametrize(
    ("model", "part", "metrics", "reason"),
    [
        (
            "judge",
            "weights",
            ["entailed", "contradicted", "contradiction_ratio", "role_confusion"],
            "different judges",
        ),
        ("persona", "weights", ["bpacc"], "different persona classifiers"),
        ("bpdg-0", "tokenizer", ["ppl"], "different tokenizers"),
    ],
)
def test_another_instrument_refuses_only_its_metrics(model, part, metrics, reason):
    edit_json(METRICS / "provenance.json", lambda run: run["models"][model].update({part: "other"}))
    report, _ = compared("main")
    assert report["refused"][0]["metrics"] == metrics
    assert report["refused"][0]["reason"].startswith(reason)
    assert len(verdicts(report)) == 11 - len(metrics)
    assert not set(metrics) & set(verdicts(report))


def test_another_threshold_or_cut_of_the_gold_replies_is_refused():
    edit_json(METRICS / "details.json", lambda d: d["classifiers"]["judge"].update(threshold=0.5))
    edit_scores(lambda scores: scores.assign(gold_tokens=7))
    text = invoke(compare, "main").stdout
    assert "role_confusion on random: different judges: thresholds of" in text
    assert "ppl on biased: gold replies cut to different lengths (bpdg)" in text


def test_another_labeller_refuses_the_metrics_that_rest_on_labels():
    edit_json(METRICS / "details.json", lambda details: details["labeller"].update(train="other"))
    refused = {metric for own in compared("main")[0]["refused"] for metric in own["metrics"]}
    assert refused == {"about_user", "about_robot", "swap_gap"}


def test_test_sets_that_differ_compare_on_the_replies_that_they_share():
    before = parse_scores((METRICS / "scores/bpdg.jsonl").read_bytes(), "")
    gone, other = read_json(DATA / "sets/members.json")["random"][:2]
    edit_json(DATA / "sets/members.json", lambda members: members["random"].remove(gone))
    run_stage("metrics")
    edit_scores(lambda s: s.assign(digest=s["digest"].mask(s["id"] == other, "edited")))
    report, status = compared("main")
    sizes = [
        [own[key] for key in ("set", "before", "after", "compared")] for own in report["shared"]
    ]
    assert sizes == [["random", 60, 59, 58], ["random", 60, 59, 59]]
    assert (set(verdicts(report).values()), status) == ({"same"}, 0)
    shared = before[(before["set"] == "random") & ~before["id"].isin([gone, other])]
    (row,) = (own for own in report["metrics"][:11] if own["metric"] == "bpacc")
    assert row["before"] == pytest.approx(shared["bpacc"].mean())
    assert "random: 58 of 60 and 59 (bpdg)" in invoke(compare, "main").stdout

    edit_scores(lambda scores: scores.assign(digest="edited"))
    assert compared("main")[0]["refused"][0]["reason"].startswith("no reply has the same id")


def test_private_scores_of_release_0_2_compare_and_are_not_quoted_in_markdown():
    def as_released(scores):
        shown = scores["id"].str.replace(r"^(\w{8})\w{8}:", r"Ann-\1:", regex=True)
        return scores.drop(columns="digest").assign(id=shown)

    edit_params(lambda params: params["sources"]["files"].update(train={"path": "train.csv"}))
    edit_json(METRICS / "provenance.json", lambda run: run["params"].pop("sources"))
    edit_scores(as_released)
    commit()
    edit_scores(lambda s: s.assign(id=s["id"].map(opaque), reply="secret", f1=s["f1"] * 0))
    edit_json(METRICS / "details.json", lambda d: d["systems"]["bpdg"]["random"].update(digest=""))
    report, status = compared("main")
    assert (report["shared"][0]["compared"], status) == (60, 3)
    assert "secret" in invoke(compare, "main", "--markdown", "--text").stdout
    assert not re.findall("secret|Ann", invoke(compare, "main", "--markdown").stdout)


def test_a_set_that_one_run_lacks_is_refused():
    edit_json(DATA / "sets/members.json", lambda members: members["biased"].clear())
    run_stage("metrics")
    commit()
    for revisions in (["HEAD~", "HEAD"], ["HEAD", "HEAD~"]):
        report, status = compared(*revisions)
        assert (status, report["refused"][0]["set"]) == (0, "biased")
        assert report["refused"][0]["reason"] == "measured on one side only"


def test_results_outside_a_project_are_held_against_their_provenance():
    edit_params(lambda params: params["systems"]["bpdg"]["model"].update(lm_weight=0.9))
    with pytest.raises(InputError, match=r"stale: systems\.bpdg\.model\.lm_weight changed"):
        invoke(compare, "main")


def test_a_preset_that_is_not_active_has_its_published_params():
    shutil.copyfile("params.yaml", METRICS / "params.yaml")
    edit_params(lambda params: params.update(preset="other", decoding={}))
    assert compared("main", "--preset", "demo")[0]["params"] == []
    with pytest.raises(InputError, match=r"metrics/other/details\.json in main is missing"):
        invoke(compare, "main")


def test_seeds_are_averaged_and_a_variant_has_its_systems_settings():
    def add_variant_and_seed(params):
        params["run"]["seeds"] = [0, 1]
        params["run"]["variants"] = ["plain"]
        params["systems"]["plain"] = {"generator": "bpdg", "ranker": "likelihood"}

    edit_params(add_variant_and_seed)
    run_stage("check")
    run_stage("select", "bpdg", "0")
    shutil.copy(
        DATA / "measured/mle_ul_cn-0/mle_ul_cn.parquet", DATA / "measured/bpdg-0/plain.parquet"
    )
    for system in ("bpdg", "mle_ul_cn"):
        for folder in (DATA / "provenance", DATA / "commits"):
            shutil.copy(folder / f"{system}-0.json", folder / f"{system}-1.json")
        for folder in (DATA / "scored", DATA / "replies", DATA / "measured"):
            shutil.copytree(folder / f"{system}-0", folder / f"{system}-1")
    edit_replies(DATA / "measured/bpdg-1/bpdg.parquet", lambda reply: replace(reply, text=""))
    run_stage("metrics")
    report, _ = compared("main")
    assert (report["metrics"][1]["metric"], report["metrics"][1]["after"]) == ("f1", 0.5)
    assert report["notes"] == ["Only in the working tree: plain."]
    assert set(verdicts(report, "mle_ul_cn").values()) == {"same"}
    changed = [change["name"] for change in compared("--systems", "bpdg,plain")[0]["params"]]
    assert [name for name in changed if name.startswith("system")] == ["system.ranker"]


def test_a_project_below_the_top_of_its_repository(monkeypatch):
    Path("inner").mkdir()
    git("mv", "params.yaml", "metrics", "inner")
    monkeypatch.chdir("inner")
    commit()
    assert compared("main")[1] == 0


def test_mistakes_are_named():
    with pytest.raises(InputError, match="mian: git knows no such commit"):
        invoke(compare, "mian")
    with pytest.raises(InputError, match="no system mle; it has bpdg, mle_ul_cn, human"):
        invoke(compare, "--systems", "bpdg,mle")
    for arguments in ([], ["--systems", "bpdg"], ["main", "--json", "--markdown"]):
        assert invoke(compare, *arguments).exit_code == 2
    (METRICS / "scores/bpdg.jsonl").write_text("<<<<<<< HEAD\n")
    with pytest.raises(InputError, match=r"bpdg\.jsonl in the working tree is damaged"):
        invoke(compare, "main")
