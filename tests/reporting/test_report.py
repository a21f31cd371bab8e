import re
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import asdict

import msgspec
import pytest

from pipeline.evaluation.names import INTERVIEW_KINDS, METRICS
from pipeline.generators.families import AnyModelSettings
from pipeline.project.params import read_yaml
from pipeline.project.schema import SECTIONS
from pipeline.project.systems import System
from pipeline.ranking.rule import SIGNALS
from pipeline.records import Dialogue, Profile, Turn
from pipeline.reporting import glossary
from pipeline.reporting.sections.contexts import choose_contexts
from pipeline.reporting.sections.systems import describe_system
from tests.audit.small_run import ROOT, edit_json, run_stage
from tests.projects import ENVIRONMENT
from tests.reporting.reading import SECRET, Page, exchanges_of, read, shown, twin


@pytest.fixture
def copy(english, tmp_path):
    """The metrics folder of a copy to edit."""
    return shutil.copytree(english.parents[1], tmp_path / "copy", symlinks=True) / "metrics/demo"


def test_results_give_value_interval_spread_and_n(english):
    value = read(english, "summary.json")["mle"]["biased"]["f1"]
    details, page = read(english, "details.json")["systems"]["mle"], twin(english)
    (low, high), spread = details["biased"]["intervals"]["f1"], details["biased"]["spread"]["f1"]
    row = page.table("The biased set: likelihood")["mle"]
    assert row["f1↑"] == f"{value:.3f} ({low:.3f} to {high:.3f}; sd {spread:.3f})"
    deep = details["interview"]["breakdown"]["depth"]["deep"]["truthful"]
    assert page.table("depth, profile and topic")["mle"]["deep↑"].startswith(f"{deep:.3f} (")
    main = page.table("Main results")
    assert list(main) == ["bipersona", "bpdg", "mle", "mle_ul", "bpdg_alpha (n = 10 only)", "human"]
    assert main["human"]["ppl↓"] == main["human"]["f1↑"] == main["human"]["truthful↑"] == "-"


def test_every_figure_of_the_summary_stands_in_a_table_that_explains_it(english):
    page, seen = Page(read(english, "report.html")), set()
    for set_name, figures in read(english, "summary.json")["mle"].items():
        titles = [title for title in page.tables if title.startswith(f"The {set_name} set")]
        cells = {k: v for title in titles for k, v in page.table(title)["mle"].items()}
        for metric, value in figures.items():
            [header] = [own for own in cells if re.match(rf"{metric}[↑↓ ]", own)]
            assert float(cells[header].split()[0]) == pytest.approx(value, abs=0.0051)
            seen.add(header)
    assert {re.match(r"\w+", header)[0] for header in seen} >= {*METRICS, *INTERVIEW_KINDS}
    assert {header for header in seen if header.startswith(("about_user", "false"))} == {
        "about_user Share of replies that mention the user. Neither way is better.",
        "about_user↑ Truthful when asked about the user. Higher is better.",
        "false↓ Share that claim or agree to something untrue. Lower is better.",
    }
    assert set(glossary.SIGNALS) == set(SIGNALS)


def test_each_row_of_the_catalogue_has_a_line_of_its_own():
    rows = {}
    for name, row in read_yaml(ROOT / "params.yaml")["systems"].items():
        model = row.get("model") and msgspec.convert(row["model"], AnyModelSettings)
        rows[name] = asdict(System(**row)) | {"model": msgspec.to_builtins(model)}
    lines = {name: describe_system(row, rows) for name, row in rows.items()}
    assert len(set(lines.values())) == len(lines)
    assert "a prompt and no training" in lines["prompted"]
    assert re.search("LoRA .* drills .* greedily", lines["bipersona_chat"])
    assert (
        lines["bpdg_alpha"] == "The model of bpdg, forced to speak of the user. It ranks by CMIM."
    )


def test_a_users_own_rows_are_described_from_their_settings(chinese):
    lines = {name: row["what it is"] for name, row in twin(chinese).table("each system is").items()}
    assert "both profiles, with no pretraining" in lines["own"]
    assert lines["served"] == "The bot m, asked at its endpoint."
    assert lines["logged"] == "A bot's replies, read from a file."


def test_the_settings_are_all_there_with_their_defaults(crowded):
    page = twin(crowded)
    shared, own = (page.table(f"Settings of {whose}") for whose in ("the run", "each system"))
    assert {key.partition(".")[0] for key in shared} == SECTIONS.keys() - {"compute", "systems"}
    assert shared["selection.cmim_weight"]["value"] == "-0.5"
    assert shared["classifiers.relevance.model"]["value"] == '"matcher"'  # not in params.yaml
    negatives = [own[f"{name}.negatives"]["value"] for name in ("mle_ul", "mle_ul_cn")]
    assert negatives == ['"word2vec"', '"conceptnet"']
    assert not any(key.startswith("prompted.") for key in own)


def test_all_of_the_papers_rows_stand_once_beside_ours_in_their_units(english):
    ours, page = read(english, "summary.json"), twin(english)
    table = page.table("tables II and IV")
    assert (
        len(page.tables["Paper 1, tables II and IV, systems and ablations on the biased set"]) == 17
    )
    assert table["bpdg (BPDG)"]["BLEU↑ (paper; ×1,000)"] == "24.64"
    bleu = ours["bpdg"]["biased"]["bleu2"]
    assert table["bpdg (BPDG)"]["BLEU↑ (ours; ×1,000)"] == f"{bleu * 1000:.2f}"
    table = page.table("tables I and III")
    assert table["bpdg_no_cmim (w/o CMIM)"]["Distinct↑ (paper)"] == "0.301"
    assert table["bpdg_alpha (BPDG, alpha = 1)"]["F1↑ (ours; ×100)"] == "-"  # it answers a part
    second = page.table("table 1,")
    assert second["mle (MLE baseline)"]["Contr.↓ (paper; ×100)"] == "14.2"
    assert second["human"]["Contr.↓ (paper; ×100)"] == "-"


def test_classifiers_card_and_sweep(english):
    page = twin(english)
    assert page.table("Accuracy")["persona"]["cross-validation"] == "0.900 (sd 0.100; 3 folds)"
    assert re.search(r"above 0\.500 .* catches 75\.0%", read(english, "report.md"))
    assert ["", "dropped: over_limit", "12", "20.0%"] in page.tables["Funnel"]
    assert page.tables["Cut"][1:] == [["train", "turns", "7", "90"]]
    seeds = read(english, "details.json")["selection"]["bpdg"].values()
    mean = sum(seed["sweep"][-1]["biased"] for seed in seeds) / 2
    row = page.table("F1 at each weight")["bpdg"]
    assert (row["in use, by seed"], row["0.3 (paper)"]) == ("-0.5, -0.5", f"{mean:.3f}")
    labels = " ".join(re.findall(r">([^<]*)</text>", read(english, "report.html")))
    assert "-0.5 in use -0.3 -0.1 0 0.1 0.3 paper" in labels


def test_systems_that_share_a_caveat_share_its_warning(crowded):
    assert "> For bipersona, bipersona_robot, mle_ranked, defaults" in read(crowded, "report.md")


def test_provenance_owns_up_to_edits_and_to_unused_weights(chinese):
    model = twin(chinese).table("Models")["own-0"]
    assert model["commit"] == "c0ffeec0ffee, with uncommitted edits"
    assert model["backbone"] == "scratch, from random weights"


def test_the_page_has_every_table_of_its_twin(english):
    def words(rows):
        return [[re.findall(r"[\w.]+", cell) for cell in row] for row in rows[1:]]

    page, tables = Page(read(english, "report.html")), twin(english).tables
    assert len(tables) > 25
    for title, rows in tables.items():
        assert words(page.tables[title]) == words(rows), title


def test_the_twin_holds_no_sentence_of_a_public_corpus_though_the_systems_parrot_it(english):
    texts = {
        text
        for exchange in exchanges_of(english).values()
        for text in (exchange.history[-1].text, exchange.reply.text, *exchange.robot.facts())
    }
    page, committed = read(english, "report.html"), read(english, "report.md").replace("\\", "")
    assert sum(text in page for text in texts) > 200
    assert not [text for text in texts if text in committed]


def test_git_and_the_terminal_get_nothing_of_a_private_corpus(chinese):
    page = Page(read(chinese, "report.html"))
    assert page.table("Settings of the run")["sources.files.train.path"]["value"].count(SECRET)
    assert SECRET not in read(chinese, "report.md") + shown(chinese)
    assert not re.search("[一-鿿]", read(chinese, "report.md") + shown(chinese))
    assert not [id_ for id_ in exchanges_of(chinese) if id_ in read(chinese, "report.md")]


def test_the_page_refers_to_nothing_outside_itself(english):
    html = read(english, "report.html")
    tags = Page(html).tags
    assert not {"img", "link", "iframe", "object"} & {tag for tag, _ in tags}
    ids = {f"#{attributes.get('id')}" for _, attributes in tags}
    links = {v for _, own in tags for k, v in own.items() if k.endswith(("href", "src", "action"))}
    assert links <= ids
    assert not re.search(r"@import|url\((?!#)", html)


def test_only_the_demo_is_called_synthetic(english, chinese):
    for name in ("report.html", "report.md"):
        assert "The corpus is synthetic" in read(english, name)
        assert "synthetic" not in read(chinese, name)


def test_real_files_and_withheld_metrics_are_owned_up_to(copy):
    with chdir(copy.parents[1]):
        edit_json(copy / "card.json", lambda card: card["sources"]["test"].update(synthetic=False))
        tests = copy.parents[1] / "data/demo/classifier_tests.json"
        edit_json(tests, lambda own: own["judge"].update(accuracy=0.3, chance=0.33))
        run_stage("metrics")
        run_stage("report")
    text = read(copy, "report.md")
    assert "It did not write these: test." in text
    assert "The corpus is synthetic" not in text
    assert "the judge is no better than chance" in text
    assert "contradicted↓" not in text
    assert '"contradicts its profile"' not in read(copy, "report.html")


def test_what_a_run_lacks_is_said_or_left_out(chinese):
    text, page = read(chinese, "report.md"), twin(chinese)
    for words in ("has no judge", "no spread", "No system of theirs", "No system of this run"):
        assert words in text
    assert "The biased set" not in text
    assert list(page.table("Main results")["own"]) == [
        "system",
        "truthful↑",
        "false↓",
        "f1↑",
        "ppl↓",
    ]
    assert page.table("Main results")["served"]["ppl↓"] == "-"
    assert list(page.table("Loss, as")) == ["own", "persona classifier", "relevance classifier"]


def test_a_rerun_gives_the_same_bytes_whatever_else_the_folders_hold(english, copy):
    for stray in ("scores/other.jsonl", "curves/generators/other-3.csv"):
        (copy / stray).write_text("from another branch")
    for name in (names := ("report.html", "report.md")):
        (copy / name).unlink()
    command = [sys.executable, "-m", "stages", "report"]
    subprocess.run(command, cwd=copy.parents[1], env=ENVIRONMENT | {"PYTHONHASHSEED": "2"})
    assert all((copy / name).read_bytes() == (english / name).read_bytes() for name in names)


@pytest.mark.parametrize(("systems", "count"), [(2, 200), (25, 80)])
def test_more_systems_mean_fewer_contexts(systems, count):
    turns = Turn(0, "hello"), Turn(1, "hi", presence="none")
    exchanges = [Dialogue(str(n), (Profile(),) * 2, turns).exchanges()[0] for n in range(300)]
    chosen = choose_contexts({"random": exchanges, "biased": exchanges[:50]}, systems)
    assert len(chosen) == len({exchange.id for exchange in chosen}) == count
