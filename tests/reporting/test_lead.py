"""The opening's sentence, on the page and in the terminal."""

import shutil

import pytest

from pipeline.evaluation.scores import parse_scores
from pipeline.project.params import read_yaml
from pipeline.reporting.lead import choose_baseline, find_lead
from tests.audit.small_run import ROOT
from tests.reporting.reading import compared, read, shown, twin


def lead_among(run, *systems):
    summary = {name: read(run, "summary.json")[name] for name in systems}
    stored = read(run, "details.json"), read(run, "provenance.json")
    return find_lead(
        summary, *stored, lambda s: parse_scores((run / f"scores/{s}.jsonl").read_bytes(), s)
    )


def test_the_verdict_is_that_of_compare_even_where_holm_decides(crowded):
    outcomes = set()
    for rival in ("s2s", "ttransfo", "ttransfo_p", "lconv", "lconv_p", "mle"):
        lead = lead_among(crowded, "bipersona", rival)
        change = compared(crowded, *lead.margins, lead.leader)
        (low, high), is_real = change["interval"], change["verdict"] == "better"
        assert lead.headline.endswith("is beyond noise." if is_real else "could be noise.")
        assert f"margin of {change['change']:.3f} " in lead.sentences[1]
        assert f"{low:+.3f} to {high:+.3f}" in lead.sentences[1]
        outcomes.add((low > 0, is_real))
    assert outcomes == {(False, False), (True, False), (True, True)}


def test_page_twin_and_terminal_give_the_same_margins(english):
    close, far = (compared(english, rival, "bipersona") for rival in ("bpdg", "mle"))
    assert (close["verdict"], far["verdict"]) == ("unclear", "better")
    for text in (read(english, "report.html"), read(english, "report.md"), shown(english)):
        text = " ".join(text.split())
        assert "bipersona leads the interview, but its lead could be noise." in text
        assert f"{close['change']:.3f} over the runner-up, bpdg, could be noise" in text
        assert f"corrected p = {close['p']:.3f}" in text
        assert f"{far['change']:.3f} over the baseline, mle, is beyond noise" in text


def test_a_tie_a_lone_system_and_a_leading_baseline(crowded):
    tied = lead_among(crowded, "bpdg", "bpdg_no_cmim")
    assert tied.headline == "bpdg and bpdg_no_cmim tie for the lead in the interview."
    alone = lead_among(crowded, "mle", "bpdg_alpha", "human")
    assert alone.headline == "mle is the only system in the interview."
    assert [sentence.split(" is ")[0] for sentence in alone.sentences] == ["mle, the baseline,"]


@pytest.mark.parametrize(
    ("systems", "baseline"),
    [
        (["mle", "prompted", "mine"], "mine"),
        (["mle", "chat_sft", "prompted"], "prompted"),
        (["mle", "bipersona_chat", "chat_sft"], "chat_sft"),
        (["bpdg", "mle_ranked", "mle"], "mle"),
        (["bpdg", "bipersona"], None),
    ],
)
def test_the_baseline_is_what_the_user_would_have_anyway(systems, baseline):
    rows = read_yaml(ROOT / "params.yaml")["systems"] | {"mine": {"model": {"kind": "file"}}}
    assert choose_baseline(systems, rows) == baseline


def test_the_terminal_has_the_pages_first_table_within_80_columns(any_run):
    lines, table = shown(any_run).splitlines(), twin(any_run).table("Main results")
    assert max(map(len, lines)) <= 80
    assert lines[2].split() == list(table["human"] if "human" in table else table["own"])
    rows = [line.replace("*", "").split() for line in lines[4:][: len(table)]]
    assert rows == [[cell.split()[0] for cell in row.values()] for row in table.values()]


def test_the_terminal_needs_only_what_git_keeps(english, tmp_path):
    clone = tmp_path / "metrics/demo"
    shutil.copytree(english, clone, ignore=shutil.ignore_patterns("*.html"))
    assert shown(clone) == shown(english).replace("report.html", "report.md")


def test_results_of_the_last_release_show_without_a_leader():
    run = ROOT / "tests/released/0.2/metrics/demo"
    text, f1 = shown(run), read(run, "summary.json")["bpdg"]["random"]["f1"]
    assert "no interview, so they name no leader" in text
    assert any(line.split()[:1] == ["bpdg"] and f"{f1:.3f}" in line for line in text.splitlines())
