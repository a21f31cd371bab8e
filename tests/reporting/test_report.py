import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from pipeline.records import Dialogue, Profile, Turn
from pipeline.reporting.sections.contexts import choose_contexts


class Page(HTMLParser):
    """A page's tags, and its tables by the heading above them."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.tables, self.heading, self.texts = [], {}, "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag in ("h2", "h3", "summary", "th", "td"):
            self.texts = []
        elif tag == "table":
            self.rows = self.tables.setdefault(self.heading, [])
        elif tag == "tr":
            self.rows.append([])

    def handle_data(self, text):
        self.texts.append(text)

    def handle_endtag(self, tag):
        text = " ".join(" ".join(self.texts).split())
        if tag in ("h2", "h3", "summary"):
            self.heading = text
        elif tag in ("th", "td"):
            self.rows[-1].append(text)

    def table(self, title):
        [(header, *rows)] = [rows for heading, rows in self.tables.items() if title in heading]
        return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def read(folder, name):
    return (folder / name).read_text("utf-8")


def twin(folder):
    return Page(MarkdownIt().enable("table").render(read(folder, "report.md")))


def test_results_give_value_interval_spread_and_n(english):
    value = json.loads(read(english, "summary.json"))["mle"]["biased"]["f1"]
    details = json.loads(read(english, "details.json"))["systems"]["mle"]["biased"]
    (low, high), spread = details["intervals"]["f1"], details["spread"]["f1"]
    table = twin(english).table("The biased set")
    assert list(table) == ["bpdg", "bpdg_no_cmim", "mle", "human"]
    assert table["mle"]["f1"] == f"{value:.3f} ({low:.3f} to {high:.3f}; sd {spread:.3f})"
    assert table["mle"]["n"] == "13"
    assert table["human"]["ppl"] == table["human"]["f1"] == "-"


def test_ours_stand_beside_the_papers_in_their_units(english):
    ours, page = json.loads(read(english, "summary.json")), twin(english)
    [row] = page.table("table II,").values()
    assert row["BLEU ×1,000 (paper)"] == "24.64"
    assert row["BLEU ×1,000 (ours)"] == f"{ours['bpdg']['biased']['bleu2'] * 1000:.2f}"
    assert page.table("table III,")["bpdg_no_cmim (w/o CMIM)"]["Distinct (paper)"] == "0.301"
    second = page.table("table 1,")
    assert second["mle (MLE baseline)"]["Contr. ×100 (paper)"] == "14.2"
    assert second["human"]["Contr. ×100 (paper)"] == "-"


def test_classifiers_funnel_and_sweep(english):
    page = twin(english)
    assert page.table("Accuracy")["persona"]["cross-validation"] == "0.900 (sd 0.100; 3 folds)"
    assert re.search(r"above 0\.875 .* catches 72\.0%", read(english, "report.md"))
    assert ["", "dropped: not_dyadic", "16", "20.0%"] in page.tables["Funnel"]
    assert page.table("Splits")["train"]["robot"] == "30.0%"
    seeds = json.loads(read(english, "details.json"))["selection"]["bpdg"].values()
    mean = sum(seed["sweep"][-1]["biased"] for seed in seeds) / 2
    row = page.table("F1 at each weight")["bpdg"]
    assert (row["in use, by seed"], row["0.3 (paper)"]) == ("-0.5, -0.5", f"{mean:.3f}")
    marks = re.findall(r'<text class="mark"[^>]*>(.*?)<', read(english, "report.html"))
    assert marks == ["in use", "zero", "paper"]


def test_provenance_owns_up_to_edits_and_to_unused_weights(english):
    model = twin(english).table("Models")["own-0"]
    assert model["commit"] == "c0ffeec0ffee, with uncommitted edits"
    assert model["backbone"] == "org/model at abababababab, from random weights"


def test_the_page_has_every_table_of_its_twin(english):
    def words(rows):
        return [[re.findall(r"[\w.]+", cell) for cell in row] for row in rows]

    page, tables = Page(read(english, "report.html")), twin(english).tables
    assert len(tables) > 15
    for title, rows in tables.items():
        assert words(page.tables[title]) == words(rows), title


@pytest.mark.parametrize("run", ["english", "chinese"])
def test_the_twin_holds_no_corpus_text(run, request):
    folder = request.getfixturevalue(run)
    assert "CORPUS" in read(folder, "report.html")
    assert "CORPUS" not in read(folder, "report.md")


def test_generated_replies_stay_text_in_the_twin(english, markup):
    page = twin(english)
    row = page.table("Case study")["bpdg"]
    assert row["reply"].startswith(" ".join(markup["generated"].split()))
    assert (row["alpha"], row["gamma"]) == ("0.11", "0.67")
    assert page.table("Case study")["mle"]["alpha"] == "-"
    assert not {"a", "b", "em", "script"} & {tag for tag, _ in page.tags}


def test_the_page_refers_to_nothing_outside_itself(english):
    html = read(english, "report.html")
    tags = Page(html).tags
    assert not {"img", "link", "iframe", "object", "form"} & {tag for tag, _ in tags}
    assert not any("src" in attributes for _, attributes in tags)
    ids = {f"#{attributes.get('id')}" for _, attributes in tags}
    assert {attributes["href"] for _, attributes in tags if "href" in attributes} <= ids
    assert not re.search(r"://|@import|url\((?!#)", html)


def test_only_the_demo_is_called_synthetic(english, chinese):
    for name in ("report.html", "report.md"):
        assert "The corpus is synthetic" in read(english, name)
        assert "synthetic" not in read(chinese, name)


def test_a_partly_synthetic_run_names_its_synthetic_files(english_copy, report_stage):
    path = english_copy / "metrics/t/card.json"
    card = json.loads(path.read_bytes())
    card["sources"]["test"] = card["sources"]["train"] | {"name": "real.json", "licence": "CC0"}
    path.write_text(json.dumps(card))
    html = read(report_stage(english_copy), "report.html")
    assert "templates: train (talk.jsonl). It did not write these: test (real.json)." in html
    assert "The corpus is synthetic" not in html


def test_the_card_shows_what_was_ignored_and_the_leak(english, english_copy, report_stage):
    assert "Ignored" not in twin(english).tables  # a card without these keys
    path = english_copy / "metrics/t/card.json"
    card = json.loads(path.read_bytes())
    card["funnel"]["train"]["ignored"] = {"tool messages": 1200}
    card["overlap"]["train/test"] |= {"shared_exchanges": 9, "exchange_share": 0.125}
    path.write_text(json.dumps(card))
    page = twin(report_stage(english_copy))
    assert ["train", "tool messages", "1,200"] in page.tables["Ignored"]
    assert page.table("Overlap between splits")["train/test"]["share of exchanges"] == "12.5%"


def test_a_run_can_do_without_the_biased_set(english_copy, report_stage):
    def without(tree):
        if not isinstance(tree, dict):
            return tree
        return {key: without(value) for key, value in tree.items() if key != "biased"}

    for name in ("data/t/sets/members.json", "metrics/t/summary.json", "metrics/t/details.json"):
        path = english_copy / name
        path.write_text(json.dumps(without(json.loads(path.read_bytes()))))
    text = read(report_stage(english_copy), "report.md")
    assert "systems on the random set" in text
    assert "on the biased set" not in text


def test_what_a_run_lacks_is_said_or_left_out(chinese):
    text, page = read(chinese, "report.md"), twin(chinese)
    for words in ("has no judge", "no spread", "No system of theirs", "No system of this run"):
        assert words in text
    assert "contradicted" not in page.table("The random set")["own"]
    assert page.table("Case study")["own"]["judge"] == "-"


def test_a_rerun_gives_the_same_bytes_whatever_else_the_folders_hold(english, report_stage):
    before = [(english / name).read_bytes() for name in ("report.html", "report.md")]
    for stray in ("scores/other.jsonl", "curves/generators/other-3.csv"):
        (english / stray).write_text("from another branch")
    report_stage(english.parents[1], hash_seed="2")
    assert [(english / name).read_bytes() for name in ("report.html", "report.md")] == before


@pytest.mark.parametrize(("systems", "count"), [(2, 200), (25, 80)])
def test_more_systems_mean_fewer_contexts(systems, count):
    turns = Turn(0, "hello"), Turn(1, "hi", presence="none")
    exchanges = [Dialogue(str(n), (Profile(),) * 2, turns).exchanges()[0] for n in range(300)]
    shown = choose_contexts({"random": exchanges, "biased": exchanges[:50]}, systems)
    assert len(shown) == len({exchange.id for exchange in shown}) == count
