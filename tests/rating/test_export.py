import json
import re
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest

from pipeline.errors import InputError
from pipeline.rating import folder
from pipeline.rating.criteria import CRITERIA
from pipeline.rating.wording import wording_in
from pipeline.records import Profile


def test_sheets_hold_every_reply_once_in_their_own_order_and_name_no_system(project):
    project.rate("export")
    orders = [[row["reply"] for row in project.rows(rater)] for rater in (1, 2, 3)]
    expected = [f"Robot: {w} {n} of 4" for w in ("tea", "jam", "pie") for n in range(1, 12)]
    expected += ["Robot: the same 0 of 4", *(f"Robot: gold {n}" for n in range(12))]
    assert all(sorted(order) == sorted(expected) for order in orders)
    assert len(set(map(tuple, orders))) == 3
    first_of_context = {row["last turn"]: row["reply"].split()[1] for row in project.rows()[::-1]}
    assert len(set(first_of_context.values())) > 2
    with ZipFile(project.sheet()) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert not re.search(rb"bpdg|\bmle\b|human|random\b[^ ]|biased", content)


def test_a_row_shows_each_speaker_in_their_role(project):
    project.rate("export")
    row = next(row for row in project.rows() if row["reply"] == "Robot: jam 3 of 4")
    assert row["user profile"] == "• gender: female\n• area: Peru, Lima\n• interest: chess"
    assert row["robot profile"] == "• I keep bees."
    assert (row["history"], row["last turn"]) == ("Robot: gold 3", "User: question 3")


def test_options_choose_what_is_rated_and_every_answer_cell_is_validated(project):
    options = "--raters 5 --contexts 3 --systems bpdg_alpha --criteria paper2 --sets biased"
    project.rate("export", "评分 表", *options.split(), "--training-seed", 7)
    rows = project.rows(5, "评分 表")
    assert len(rows) == 6
    assert all(re.fullmatch(r"Robot: (pie \d+ of 7|gold \d+)", row["reply"]) for row in rows)
    assert list(rows[0])[-3:] == ["reply", "consistency label", "fluency 1 to 3"]
    tab = openpyxl.load_workbook(project.sheet(5, "评分 表"))["ratings"]
    assert {str(rule.sqref): rule.formula1 for rule in tab.data_validations.dataValidation} == {
        "G2:G7": '"consistent,neutral,contradictory"',
        "H2:H7": '"1,2,3"',
    }


def test_the_same_seed_gives_the_same_sheets(project):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        project.rate("export", name, "--contexts", 3, "--seed", seed)
    assert project.rows(1, "a") == project.rows(1, "b") != project.rows(1, "c")


def test_awkward_text_stays_text(project):
    texts = ["=1+1", "+2", "-x", "@A1", "{=A1}", "<r>&</r>", "_x0041_", "你好，😀", "NA", "1/2"]
    texts += ["a\x00\x1b[31m\r\n=b\uffff", "😀" * 40_000]
    project.make("zh", (Profile(sentences=("=A1",)),) * 2, texts.__getitem__)
    project.rate("export")
    book = openpyxl.load_workbook(project.sheet())
    cells = [cell for row in book["ratings"].iter_rows() for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert not any(cell.value[0] in "=+-@" for cell in cells)
    assert max(len(cell.value.encode("utf-16-le")) for cell in cells) <= 2 * 32767
    replies = {cell.value.removeprefix("机器人：") for cell in book["ratings"]["F"]}
    assert replies >= set(texts[:10])
    assert any(reply.startswith(r"a\x00\x1b[31m =b") for reply in replies)
    assert "请独立完成" in book["rubric"]["B2"].value


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_rubric_explains_every_choice(language):
    rubrics = wording_in(language).criteria
    for name, criterion in CRITERIA.items():
        assert len(rubrics[name].meanings) == len(criterion.choices)
        assert len(rubrics[name].question) <= 255


def test_a_corpus_without_profiles_is_rated_on_the_rest(project):
    project.make(profiles=(Profile(), Profile()))
    with pytest.raises(InputError, match="consistency_label cannot be rated"):
        project.rate("export", "--criteria", "paper2")
    project.rate("export")
    assert ", ".join(project.rows()[0]) == (
        "item, history, last turn, reply, fluency, context consistency, fluency 1 to 3"
    )


def test_sheets_are_never_overwritten(project):
    project.folder.mkdir(parents=True)
    project.rate("export")
    project.sheet().write_bytes(b"a week's work")
    with pytest.raises(InputError, match="never overwritten"):
        project.rate("export")
    assert project.sheet().read_bytes() == b"a week's work"


def test_a_failed_export_leaves_nothing(project, monkeypatch):
    def full_disk(*_):
        raise OSError("no space left")

    monkeypatch.setattr(folder, "workbook_for", full_disk)
    with pytest.raises(OSError, match="no space"):
        project.rate("export")
    assert not list(Path("ratings").iterdir())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--systems bpdg_beta", "choices are mle, bpdg, bpdg_alpha, human"),
        ("--systems human", "name a system"),
        ("--criteria wit", "no wit"),
        ("--sets tuning", "choices are random, biased"),
        ("--training-seed 0", "choices are 4, 7"),
        ("--training-seed 7", r"mle\.parquet is missing"),
    ],
)
def test_bad_options_are_named(project, options, message):
    Path("data/toy/replies/mle-7/mle.parquet").unlink()
    with pytest.raises(InputError, match=message):
        project.rate("export", *options.split())


def test_a_key_of_another_version_is_refused(project):
    project.rate("export")
    key = project.folder / "key.json"
    key.write_text(json.dumps(json.loads(key.read_bytes()) | {"version": 2}))
    with pytest.raises(InputError, match="a key of format 2"):
        project.rate("import")
