import csv
import shutil
from pathlib import Path

import openpyxl
import pytest

from pipeline.errors import InputError
from pipeline.rating.answers import read_answers
from pipeline.rating.key import Item, Key

KEY = Key(
    run="toy",
    seed=0,
    raters=(1, 2),
    criteria=("fluency", "consistency_label"),
    systems=("mle", "human"),
    sets={"random": ("d:1",)},
    items=(Item("aa", "d:1", "Robot: a; b", ("mle",)), Item("bb", "d:1", "Robot: 好", ("human",))),
)
HEADER = ["item", "reply", "fluency", "consistency label"]
FIRST, SECOND = ["r2-aa", "Robot: a; b", 2, "neutral"], ["r2-bb", "Robot: 好", 0, None]
ANSWERS = {
    (2, "aa", "fluency"): 2,
    (2, "aa", "consistency_label"): "neutral",
    (2, "bb", "fluency"): 0,
}


def as_xlsx(folder, rows):
    book = openpyxl.Workbook()
    tab = book.create_sheet("mine")
    for row in rows:
        tab.append(row)
    book.save(folder / "x.xlsx")
    return folder / "x.xlsx"


def as_csv(folder, rows, separator=",", encoding="utf-8-sig"):
    with (folder / "x.CSV").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return folder / "x.CSV"


def with_semicolons(folder, rows):
    return as_csv(folder, rows, ";", "utf-8")


@pytest.mark.parametrize("save", [as_xlsx, as_csv, with_semicolons])
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, SECOND, FIRST],
        [[], ["My ratings, final; really"], [], HEADER, FIRST, [], SECOND, ["done!"]],
        [[" ITEM", "Reply", "Fluency ", "Consistency_Label"], FIRST, SECOND[:3]],
        [[None, *row[::-1], "note"] for row in (HEADER, FIRST, SECOND)],
        [HEADER, FIRST, HEADER, SECOND, FIRST],
        [HEADER, [" R2-AA", "edited", 2, " Neutral\u00a0"], [*SECOND[:3], " "]],
        *(
            [HEADER, [*FIRST[:2], two, "NEUTRAL."], SECOND]
            for two in ("2", 2.0, "+2", "２", "＋２", " 2 ", "2,0", "2.00", "2.", "'2")
        ),
    ],
)
def test_sheets_as_they_come_back(tmp_path, save, rows):
    assert read_answers([save(tmp_path, rows)], KEY) == ANSWERS


@pytest.mark.parametrize("save", [as_xlsx, with_semicolons])
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        *(
            ([[], HEADER, SECOND, [*FIRST[:2], bad]], "row 4: fluency is .*write 0, 1, 2")
            for bad in (3, -1, 1.5, "1,5", "1 2", "0 2", "0 1", 10, True, "good", "#DIV/0!")
        ),
        ([HEADER, [*FIRST[:3], "con"]], "row 2: consistency_label is 'con'"),
        ([HEADER, ["r3-aa", *FIRST[1:]]], "row 2: item 'r3-aa' is not in the key"),
        ([HEADER, [None, *FIRST[1:]]], "row 2: ratings without an item id"),
        ([HEADER, [SECOND[0], *FIRST[1:]]], "row 2: the reply is not that of item r2-bb"),
        ([HEADER, FIRST, [*FIRST[:2], 1]], "row 3: rater 2 gives fluency 1, but 2 .*row 2"),
        ([FIRST, HEADER, SECOND], "row 1: an item above the header"),
        ([HEADER[:3], FIRST], "row 1: the header needs one consistency_label column, and has 0"),
        ([[*HEADER, "Fluency"], FIRST], "one fluency column, and has 2"),
        ([["shopping"], ["milk"]], "no header row"),
    ],
)
def test_doubt_stops_with_the_file_row_and_cause(tmp_path, save, rows, message):
    with pytest.raises(InputError, match=rf"x\.(xlsx|CSV).*{message}"):
        read_answers([save(tmp_path, rows)], KEY)


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_other_encodings_are_refused(tmp_path, encoding):
    with pytest.raises(InputError, match="UTF-8"):
        read_answers([as_csv(tmp_path, [HEADER, SECOND], encoding=encoding)], KEY)


def test_cut_files_are_refused(tmp_path):
    book, text = as_xlsx(tmp_path, [HEADER, FIRST]), tmp_path / "y.csv"
    book.write_bytes(book.read_bytes()[:900])
    text.write_text(",".join(HEADER) + '\nr2-aa,"Robot')
    for path, message in (book, "not a whole xlsx"), (text, "row 2: broken CSV"):
        with pytest.raises(InputError, match=message):
            read_answers([path], KEY)


def test_copies_lock_files_and_unfilled_sheets_change_nothing(project):
    project.rate("export", "--criteria", "fluency")
    with pytest.raises(InputError, match="no ratings yet"):
        project.rate("import")
    project.fill(1, lambda reply, _: len(reply) % 3)
    before = project.results()
    shutil.copy(project.sheet(), project.folder / "rater-2 (copy).xlsx")
    for name in ("~$rater-1.xlsx", ".~lock.rater-1.xlsx#", "._rater-1.xlsx", "rater-3.numbers"):
        Path(project.folder, "sheets", name).write_bytes(b"\xff\x00")
    assert project.results() == before
    assert project.output.count("Skipped") == 1
    assert before["raters"]["2"] == {"given": 0, "blank": 46}
    assert "Incomplete" in project.output
