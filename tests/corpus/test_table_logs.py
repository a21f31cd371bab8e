from datetime import datetime

import pytest

from pipeline.corpus.settings import FilterSettings
from pipeline.corpus.survey import survey
from pipeline.errors import InputError
from pipeline.records import Profile, Turn
from tests.corpus.test_formats import as_csv, as_xlsx

HEADER = ["dialogue_id", "speaker", "text"]


def table(column, cells, texts="cab", speakers="xyz"):
    rows = zip(speakers, texts, cells, strict=True)
    return [[*HEADER, column], *([1, *row] for row in rows)]


def texts(records):
    return [turn.text for record in records for turn in record["turns"]]


def surveyed(path, content, profiles=None):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return survey(path, FilterSettings(profiles="none"), profiles)


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("Order", [10, 2, 9]),
        ("Utterance_ID", [2, 0, 1]),
        ("message_id", [903, 77, 410]),
        ("created_at", [1.7e9 + 2, 1.7e9, 1.7e9 + 1]),
        ("timestamp", ["2025-03-01T09:00Z", "2025-03-01T10:00+02:00", "2025-03-01T08:30Z"]),
        ("timestamp", [datetime(2025, 3, 1, hour) for hour in (13, 9, 10)]),
        ("Time", ["3/1/25 1:00 PM", "3/1/25 9:00 AM", "3/1/25 10:00 AM"]),
        ("Time", ["2025年3月1日 13:00", "2025年3月1日 9:00", "2025年3月1日 10:00"]),
        ("time", ["13:00", "9:00", "10:00"]),
        ("date", ["1 Apr 25", "30 Mar 25", "31 Mar 25"]),
    ],
)
def test_rows_follow_the_column_that_orders_them(read, column, cells):
    for save in (as_csv, as_xlsx):
        assert texts(read(save(table(column, cells)))) == list("abc")


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("order", [5512] * 3),
        ("utterance_id", ["u9", "u10", "u1"]),
        ("time", ["23:58", "23:59", "0:01"]),
        ("time", [4.5, 1.2, 3]),
        ("time", ["noon", "", "later"]),
    ],
)
def test_a_column_that_gives_no_order_is_counted(tmp_path, column, cells):
    found = surveyed(tmp_path / "t", as_csv(table(column, cells)))
    assert [turn.text for turn in found.first.turns] == list("cab")
    assert found.ignored == {f"column {column}": sum(map(bool, cells))}


def test_times_that_tie_or_need_their_date(read):
    assert texts(read(as_csv(table("time", ["9:01", "9:00", "9:00"], "cba")))) == list("abc")
    rows = [[1, "y", "b", "2025-03-02", "8:00"], [1, "x", "a", "2025-03-01", "9:00"]]
    assert texts(read(as_csv([[*HEADER, "date", "time"], *rows]))) == list("ab")


def test_day_or_month_first_is_never_guessed(read):
    assert texts(read(as_csv(table("date", ["3/1/25", "1/2/25", "2/2/25"])))) == list("cab")
    with pytest.raises(InputError, match=r"line 2: .*'2/2/25' starts with the day or the month"):
        read(as_csv(table("date", ["2/2/25", "3/1/25", "1/3/25"])))


@pytest.mark.parametrize(
    ("numbers", "speakers", "line"), [("1212", "xyyx", 4), ("1122", "xxyy", 3), ("1111", "xyxy", 4)]
)
def test_two_chats_under_one_id_are_refused(read, numbers, speakers, line):
    with pytest.raises(InputError, match=f"line {line}: the turn number 1 is repeated"):
        read(as_csv(table("turn", numbers, "abcd", speakers)))


def test_a_question_and_its_answer_may_share_a_number(read):
    assert texts(read(as_csv(table("turn", "2211", "cdab", "xyxy")))) == list("abcd")


@pytest.mark.parametrize(
    "said",
    [
        ['"hold on', "holding", 'cut it to 9"', "done"],
        ['"folio" means big', 'so "they" say', '"oh'],
    ],
)
def test_quotes_between_tabs_are_text_unless_a_spreadsheet_wrote_them(read, said):
    rows = [HEADER, *(["1", "xy"[n % 2], text] for n, text in enumerate(said))]
    assert texts(read("".join("\t".join(row) + "\n" for row in rows))) == said
    rows[1][2] += "\nand more"
    assert texts(read(as_csv(rows, "\t"))) == [row[2] for row in rows[1:]]


def test_rows_that_a_stray_quote_may_have_joined_are_refused(read):
    with pytest.raises(InputError, match=r"line 2: .*one row or several"):
        read('dialogue_id,speaker,text\n1,x,"hold on\n1,y,cut it to 9"\n')


def test_a_table_of_chat_messages(tmp_path):
    rows = [
        [1, "Ｓystem.", "You sew.", "", ""],
        [1, "assistant", "go away", "bot-1", "0,00"],
        [1, "user", "how many?", "p-7", ""],
        [1, "tool", "6", "", ""],
        [1, "assistant", "<think>count</think>six.", "bot-1", 1],
        [1, "user", "thanks", "p-7", ""],
    ]
    found = surveyed(tmp_path / "t", as_csv([[*HEADER, "user_id", "weight"], *rows]))
    assert found.first.profiles == [Profile(sentences=("You sew.",)), Profile()]
    assert found.first.turns == (
        Turn(0, "go away", is_target=False),
        Turn(1, "how many?"),
        Turn(0, "six.", True),
        Turn(1, "thanks"),
    )
    assert found.first.person == "p-7"
    assert found.ignored == {"tool message": 1, "reasoning": 1, "turn marked not to learn": 1}


def test_without_an_assistant_the_system_is_a_speaker(read):
    assert texts(read(as_csv([HEADER, [1, "USER", "a"], [1, "SYSTEM", "b"]]))) == list("ab")


def test_columns_sheets_and_titles_are_counted(tmp_path):
    talk = [["Export"], [], *table("mood", ["glad", None], "ab", "xy")]
    book = as_xlsx(talk, talk, [["name", "area", "age"], ["x", "Oslo", 40]])
    ignored = {"row above the header": 1, "column mood": 1, "sheet Sheet2": 1}
    assert surveyed(tmp_path / "t", book).ignored == ignored | {"sheet Sheet3": 1}
    assert surveyed(tmp_path / "t", book, tmp_path / "t").ignored == ignored | {"column age": 1}
