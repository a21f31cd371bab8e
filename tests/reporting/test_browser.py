"""The page in Chromium, used as a reader would."""

import shutil
from collections import Counter

import pytest
from playwright.sync_api import expect, sync_playwright

from pipeline.evaluation.scores import parse_scores
from pipeline.interview.questions import Interview
from pipeline.sets import TEST_SETS, read_sets, union
from pipeline.tables import read_generations, read_replies
from tests.reporting.reading import MARKUP, SECRET, exchanges_of, paths_of, read

A4 = 700  # pixels, between its margins
UNFOLD = "document.querySelectorAll('.folded, .answer details').forEach((own) => own.open = true)"
CUT_OFF = """[document.documentElement, ...document.querySelectorAll(".scroll")]
    .filter((own) => own.scrollWidth > own.clientWidth + 1)
    .map((own) => getComputedStyle(own, "::before").content)"""


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a run's page. No script may fail there, and nothing but files may be asked for."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda own: own.url.startswith("file:") or faults.append(own.url))

    def visit(run, width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((run / "report.html").as_uri())
        return page

    yield visit
    page.close()
    assert not faults


def choose(page, name, search="", **choices):
    """The list, after a reader has set its controls."""
    listing = page.locator(f"#{name}-list")
    listing.get_by_role("searchbox").fill(search)
    for field, value in choices.items():
        listing.locator(f"[name={field}]").select_option(str(value))
    return listing


def matches(listing):
    return int(listing.locator("output").inner_text().split()[0].replace(",", ""))


def opened(listing):
    entry = listing.locator(".entries > details").first
    if entry.get_attribute("open") is None:
        entry.locator("summary").first.click()
    entry.locator(".scene").wait_for()
    return entry


def failures_in(run):
    """From the scores: how many of each system, verdict and kind."""
    counts = Counter()
    for system in read(run, "details.json")["generators"]:
        scores = parse_scores((run / f"scores/{system}.jsonl").read_bytes(), "")
        for row in scores.drop_duplicates(["seed", "id"]).to_dict("records"):
            if row.get("verdict") in ("false", "dodged"):
                counts[system, row["verdict"], row["kind"]] += 1
            elif row.get("contradicted") == 1:
                counts[system, "contradicted", "test reply"] += 1
    return counts


def test_the_first_screen_names_the_leader_and_draws_each_share(visit, any_run):
    page, summary = visit(any_run), read(any_run, "summary.json")
    truthful = {s: own["interview"]["truthful"] for s, own in summary.items() if "interview" in own}
    expect(page.locator(".headline")).to_contain_text(max(truthful, key=truthful.get))
    expect(page.locator(".standings .bar").nth(1)).to_be_in_viewport()
    drawn = page.locator(".standings .bar").evaluate_all(
        """bars => bars.map((bar) => [bar.previousElementSibling.textContent,
            bar.firstChild.offsetWidth / bar.offsetWidth])"""
    )
    assert dict(drawn) == pytest.approx(truthful, abs=0.005)
    assert [truthful[system] for system, _ in drawn] == sorted(truthful.values(), reverse=True)


def test_the_filters_reach_every_failure(visit, any_run):
    page, counts = visit(any_run), failures_in(any_run)
    assert matches(choose(page, "failures")) == counts.total() > 30
    for system, verdict, kind in sorted(counts)[:: len(counts) // 6]:
        listing = choose(page, "failures", system=system, verdict=verdict, kind=kind)
        assert matches(listing) == counts[system, verdict, kind]
        for text in listing.locator("summary").all_text_contents():
            assert text.startswith(system + verdict)


def test_a_set_and_a_seed_give_the_tables_figure(visit, english):
    page, share = visit(english), read(english, "summary.json")["mle"]["biased"]["contradicted"]
    choices = {"system": "mle", "verdict": "contradicted", "set": "biased"}
    by_seed = [matches(choose(page, "failures", seed=seed, **choices)) for seed in (3, 4)]
    assert sum(by_seed) == round(share * 2 * 30)
    assert matches(choose(page, "failures", set="interview_dev", verdict="", seed="")) > 0


def test_thousands_of_failures_leave_the_page_small(visit, crowded):
    assert len(read(crowded, "details.json")["generators"]) == 25
    assert failures_in(crowded).total() > 2000
    assert (crowded / "report.html").stat().st_size < 4e6
    assert visit(crowded).locator("#failures-list details").count() == 10


@pytest.mark.parametrize(("kind", "place"), [("fact", ".profile.robot"), ("turn", ".turns .robot")])
def test_a_contradiction_marks_its_evidence_and_says_how_sure_the_judge_is(
    visit, english, kind, place
):
    tests = {e.id for e in union(read_sets(paths_of(english).sets(), TEST_SETS))}
    reply = next(
        own
        for own in read_replies(paths_of(english).measured("mle-4", "mle.parquet"))
        if own.exchange in tests and own.contradiction > 0.5 and own.contradicts.kind == kind
    )
    entry = opened(choose(visit(english), "failures", reply.exchange, system="mle", seed=4))
    assert entry.locator("mark").count() == 1
    expect(entry.locator(f"{place} mark")).to_have_text(reply.contradicts.text)
    expect(entry.locator(".failed bdi")).to_have_text(reply.text)
    expect(entry.locator(".why")).to_contain_text(f"probability of {reply.contradiction:.4f}")
    expect(entry.locator(".why")).to_contain_text("false alarms is 12.5% of its test pairs")


@pytest.mark.parametrize("run", ["english", "chinese"])
def test_a_false_answer_marks_both_speakers_facts(visit, run, request):
    run = request.getfixturevalue(run)
    entry = opened(choose(visit(run), "failures", verdict="false", kind="open"))
    id_ = entry.locator(".id").inner_text()
    key = Interview.read(paths_of(run).sets("interview.json")).keys[id_]
    expect(entry.locator(".profile.robot mark")).to_have_text(key.own.text)
    expect(entry.locator(".profile.user mark")).to_have_text(key.users.text)
    expect(entry.locator(".failed bdi")).to_have_text(key.users.text)
    expect(entry.locator(".why")).to_contain_text("takes the user's value")
    expect(entry.locator(".gold bdi")).to_have_text(exchanges_of(run)[id_].reply.text)


def test_without_a_judge_no_contradiction_is_offered(visit, chinese):
    page = visit(chinese)
    assert page.locator("[name=verdict] option").all_inner_texts() == ["any", "false", "dodged"]
    expect(page.locator("#failures")).to_contain_text("no figures of a judge")


def test_every_column_can_be_seen_or_has_a_cue(visit, any_run):
    page = visit(any_run, 390)
    page.evaluate(UNFOLD)
    expect(page.locator(".overflows")).to_have_count(len(page.evaluate(CUT_OFF)), timeout=9000)
    cues = page.evaluate(CUT_OFF)
    assert cues
    assert all("Scroll sideways" in cue for cue in cues)
    assert not page.locator("#results .overflows").count()
    page.set_viewport_size({"width": 1280, "height": 800})
    assert page.evaluate(CUT_OFF) == []
    expect(page.locator(".overflows")).to_have_count(0)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4, "height": 800})
    assert page.evaluate(CUT_OFF) == []


def test_printing_unfolds_the_tables_for_the_while(visit, chinese):
    page = visit(chinese)
    page.evaluate(
        "addEventListener('beforeprint', () => { closed_ = document.querySelectorAll("
        "'.folded:not([open])').length })"
    )
    page.pdf(page_ranges="1")
    assert page.evaluate("closed_") == page.locator(".folded[open]").count() == 0
    assert page.locator(".folded").count() > 5


def test_dropped_dialogues_and_the_spread_over_seeds_are_in_view(visit, english):
    page = visit(english)
    expect(page.get_by_role("row", name="dropped: over_limit")).to_contain_text("20.0%")
    spread = read(english, "details.json")["systems"]["mle"]["interview"]["spread"]["truthful"]
    expect(page.locator("#results table").first).to_contain_text(f"sd {spread:.3f}")


@pytest.mark.parametrize("width", [390, 1280])
def test_a_candidate_stands_beside_its_score_which_is_the_sum_of_its_terms(visit, english, width):
    made = read_generations(paths_of(english).scored("bpdg-3", "unforced.parquet"))
    tests = {e.id for e in union(read_sets(paths_of(english).sets(), TEST_SETS))}

    def terms(candidate):  # eq. 32, at a weight of -0.5 and over 8 tokens
        return candidate.log_prob / 8, 0.5 * candidate.relevance / 8

    def ranked(generation):
        return sorted(generation.candidates, key=lambda own: -sum(terms(own)))

    upset = next(
        own
        for own in made
        if own.exchange in tests and ranked(own)[0].log_prob < ranked(own)[1].log_prob
    )
    entry = opened(choose(visit(english, width), "contexts", upset.exchange))
    answer = entry.locator(".answer").filter(has=entry.page.get_by_text("bpdg", exact=True))
    answer.get_by_text("4 candidates").click()
    expect(answer.locator(".why")).to_contain_text("Relevance decides")
    expect(answer.locator("li").first.locator("mark")).to_contain_text("relevance")
    for item, candidate in zip(answer.locator("li").all(), ranked(upset), strict=True):
        text, score = item.locator("bdi"), item.locator(".score")
        assert text.text_content() == candidate.text
        assert score.inner_text() == f"{sum(terms(candidate)):.3f}"
        expected = "likelihood {:.3f} relevance {:.3f}".format(*terms(candidate))
        assert item.locator(".terms").inner_text().split() == expected.split()
        left, right = text.bounding_box(), score.bounding_box()
        assert left["y"] == right["y"]
        assert 0 < left["x"] < right["x"] < width - right["width"]


@pytest.mark.parametrize("name", ["failures", "contexts"])
def test_back_returns_to_the_same_controls_and_list(visit, english, name):
    page = visit(english)
    listing = page.locator(f"#{name}-list")
    everything = matches(listing)
    choose(page, name, "you", set="random").get_by_role("searchbox").press("Enter")
    listing.get_by_role("button").click()
    before = listing.locator(".entries > details > summary").all_text_contents()
    assert 10 < len(before) <= matches(listing) < everything
    page.get_by_role("link", name="Data card").click()
    page.goto((english / "summary.json").as_uri())
    page.go_back()
    expect(listing.get_by_role("searchbox")).to_have_value("you")
    expect(listing.locator("[name=set]")).to_have_value("random")
    assert listing.locator(".entries > details > summary").all_text_contents() == before


def test_show_more_hands_the_focus_to_the_first_new_entry_even_when_it_goes(visit, english):
    listing = choose(visit(english), "failures", system="mle", seed=3, verdict="contradicted")
    assert 10 < matches(listing) <= 40
    listing.get_by_role("button").press("Enter")
    expect(listing.locator("summary").nth(10)).to_be_focused()
    expect(listing.get_by_role("button")).to_be_hidden()


def test_chinese_is_searched_and_markup_stays_text(visit, chinese):
    page = visit(chinese)
    tests = read_sets(paths_of(chinese).sets(), ["random"])["random"]
    town = tests[0].dialogue.profiles[0].area
    expected = sum(own.dialogue == tests[0].dialogue for own in tests)
    listing = choose(page, "contexts", f"{town.upper()} 句话")
    assert matches(listing) == expected < len(tests)
    entry = opened(listing)
    entry.get_by_text("4 candidates").click()
    assert MARKUP in entry.locator(".profile li").all_text_contents()
    expect(entry.locator(".candidates bdi", has_text=MARKUP).first).to_be_visible()
    assert entry.get_by_text(SECRET).first.get_attribute("lang") == "zh"
    assert page.title().startswith("Run report")
    assert not page.locator("img, bdi *").count()
    assert matches(choose(page, "contexts", "没有这句")) == 0
