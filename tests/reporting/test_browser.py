"""The page in a real browser. A script added to a copy of it acts as the reader."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from pipeline.tables import read_generations

READER = """
<script>{
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const visible = () => all("#contexts > details").filter((one) => one.checkVisibility());
const ids = () => visible().map((one) => one.querySelector(".note bdi").textContent);
function enter(id, value) {
  Object.assign(document.getElementById(id), { value }).dispatchEvent(new Event("input"));
  return ids();
}
const seen = { first: ids() };
document.getElementById("more").click();
seen.more = ids();
seen.found = Object.fromEntries(QUERIES.map((query) => [query, enter("search", query)]));
enter("search", "");
seen.aboutUser = enter("presence", "user");
const [context] = visible();
context.querySelector("summary").click();
context.querySelector("button").click();
seen.candidates = all(".candidates > td > table > tbody > tr", context).map((row) =>
  [...row.cells].map((cell) => cell.firstChild.textContent));
seen.text = context.innerText;
seen.title = document.title;
seen.intruders = all("img, #contexts b, #contexts script, #case-study script").length;
seen.requests = performance.getEntriesByType("resource").length;
document.body.textContent = JSON.stringify(seen);
}</script>
"""
QUERIES = ["TOWN-007", "茶 town-012", "test-020:3", "</script><img", "<b>x</b>", "no such words"]


def browse(run, folder):
    if not (browser := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    reader = READER.replace("QUERIES", json.dumps(QUERIES).replace("<", r"\u003c"))
    page = folder / "report.html"
    page.write_bytes((run / "report.html").read_bytes() + reader.encode())
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync")
    flags = [f"--disable-{name}" for name in quiet] + [f"--user-data-dir={folder / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root without it
    command = [browser, "--headless", "--no-first-run", *flags, "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    return json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))


@pytest.fixture(scope="module")
def seen(english, tmp_path_factory):
    return browse(english, tmp_path_factory.mktemp("browser"))


def test_search_finds_ids_profiles_turns_and_candidates(seen):
    assert (len(seen["first"]), len(seen["more"])) == (10, 24)
    expected = [["test-007:3"], ["test-012:3"], ["test-020:3"], ["test-001:3"], ["test-001:3"], []]
    assert [seen["found"][query] for query in QUERIES] == expected
    assert seen["aboutUser"] == ["test-001:3"]


def test_candidates_come_best_first_with_their_scores(seen, english):
    generations = read_generations(english.parents[1] / "data/t/scored/bpdg-3/unforced.parquet")
    [own] = [g for g in generations if g.exchange == "test-001:3"]
    scores = {c.text: c.log_prob / 8 + 0.5 * c.relevance for c in own.candidates}
    expected = [(text, f"{scores[text]:.3f}") for text in sorted(scores, key=scores.get)[::-1]]
    assert [(row[0], row[-1]) for row in seen["candidates"]] == expected


def test_markup_in_the_corpus_stays_text_and_nothing_is_fetched(seen, markup):
    assert markup["corpus"] in seen["text"]
    assert seen["title"].startswith("Run report")
    assert seen["intruders"] == seen["requests"] == 0


@pytest.mark.slow
def test_a_chinese_run_is_searched_and_shown_as_written(chinese, tmp_path):
    seen = browse(chinese, tmp_path)
    generations = read_generations(chinese.parents[1] / "data/t/scored/own-0/unforced.parquet")
    [own] = [g for g in generations if g.exchange == "test-001:3"]
    assert {row[0] for row in seen["candidates"]} == {c.text for c in own.candidates}
    assert seen["found"]["茶 town-012"] == ["test-012:3"]
    assert seen["intruders"] == seen["requests"] == 0
