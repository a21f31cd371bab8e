import csv
import gzip
import io
import json
import re

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pipeline.errors import InputError
from pipeline.records import Profile, Turn

HEADER = ["dialogue_id", "speaker", "text", "gender", "area", "interests"]
ROWS = [
    [7, "Ann", 'well; "NA", she said', "F", "Ontario, Toronto", "chess; bees"],
    [7, "Ann", "NA", None, "NA", None],
    [7, "Bo", "null", "男", None, "骑行"],
    [8, "Bo", "好！🪁", None, None, None],
    [8, "Ann", "two\nlines", None, None, None],
]
ANN, BO = Profile("female", "Ontario, Toronto", ("chess", "bees")), Profile("male", "", ("骑行",))


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets):
    book, stored = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stored)
    return stored.getvalue()


def as_parquet(records):
    stored = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), stored)
    return stored.getvalue()


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def unplaced(records):
    return [record | {"line": 0} for record in records]


def test_a_table_gives_dialogues(read):
    first, second = read(as_csv([HEADER, *ROWS]))
    assert (first["line"], second["line"]) == (2, 5)
    assert re.fullmatch("[0-9a-f]{16}", first["id"])
    assert first["profiles"] == [ANN, BO]
    assert first["turns"] == [Turn(0, ROWS[0][2]), Turn(0, "NA", True), Turn(1, "null", True)]
    assert second["turns"] == [Turn(0, "好！🪁"), Turn(1, "two\nlines", True)]


TITLED = [["2026 export"], [], [" Dialogue ID", "SPEAKER ", "Text", "Gender", "Area", "Tags"]]
SAVED = {
    "semicolons": as_csv([*TITLED, *ROWS, [None] * 6], ";").encode("utf-8-sig"),
    "tabs": as_csv([*TITLED, *ROWS], "\t").rstrip(),
    "gzip": gzip.compress(as_csv([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]).encode()),
    "interleaved": as_csv([HEADER, *(ROWS[n] for n in (0, 3, 1, 4, 2))]),
    "ordered": as_csv([["turn", *HEADER], *([n + 9, *ROWS[n]] for n in (2, 4, 1, 3, 0))]),
    "pandas list": as_csv([HEADER, [*ROWS[0][:5], ["chess", "bees"]], *ROWS[1:]]),
    "xlsx": as_xlsx([*TITLED, *ROWS]),
    "parquet": as_parquet(
        [
            dict(zip(HEADER, [float(r[0]), *r[1:5], r[5] and r[5].split(";")], strict=True))
            for r in ROWS
        ]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_a_table_change_nothing(read, way):
    assert unplaced(read(SAVED[way], "对话 1")) == unplaced(read(as_csv([HEADER, *ROWS])))


def test_named_columns_and_a_second_table(read, tmp_path):
    talk = [["会话", "Who", "Said"], *(row[:3] for row in ROWS)]
    people = [["who", "Sex", "Area", "Hobbies"], ["bo ", *ROWS[2][3:]], ["Ann", *ROWS[0][3:]]]
    columns = {"dialogue": "会话", "speaker": "who", "text": "said", "interests": "hobbies"}
    (tmp_path / "book").write_bytes(as_xlsx(talk, people))
    (tmp_path / "people").write_bytes(as_csv(people).encode())
    for table in ("book", "people"):
        records = read(tmp_path / "book", columns=columns, profile_table=tmp_path / table)
        assert [record["profiles"] for record in records] == [[ANN, BO], [BO, ANN]]
    with pytest.raises(InputError, match="lacks the column 'hobbies'"):
        read(tmp_path / "book", columns=columns)
    with pytest.raises(InputError, match="goes with a table"):
        read('["hi", "ho"]', profile_table=tmp_path / "people")


GOOD = "dialogue_id,speaker,text,gender\n1,a,hi,m\n"
BAD_TABLES = {
    "line 3: 5 cells under 4": GOOD + "1,b,well, hello,f\n",
    'line 3: a cell that starts with "': GOOD + '1,b,"open\n2,a,hi,m\n',
    "line 3: the dialogue's id is empty": GOOD + ",b,ho,f\n",
    "line 3: the speaker is empty": GOOD + "1,,ho,f\n",
    "line 3: .*two values for gender": GOOD + "1,a,ho,f\n",
    "line 2: .*'m' is not a number": GOOD.replace("gender", "turn"),
    "line 1: two columns are named": GOOD.replace("gender", "Text"),
    "line 2: .*lacks the column 'text'": "title\n" + GOOD.replace("text", "said"),
    "line 3: .*GBK": (GOOD + "1,b,你好,女\n").encode("gbk"),
    "line 1: .*UTF-16": GOOD.encode("utf-16"),
    "line 1: a NUL.*UTF-16": GOOD.encode("utf-16-be"),
    "row 3: the speaker is empty": as_xlsx([HEADER, ROWS[0], [7, None, "hi"]]),
    "not a whole xlsx": SAVED["xlsx"][:-99],
    "Parquet file is damaged": SAVED["parquet"][:-99],
    "the file is empty": "[]",
}


@pytest.mark.parametrize("message", BAD_TABLES)
def test_a_bad_table_is_named_with_its_cause(read, message):
    with pytest.raises(InputError, match=f"corpus.*({message})"):
        read(BAD_TABLES[message])


def test_messages(read):
    said = [("system", "be kind"), ("Assistant", "hello"), ("user", [{"text": "hi"}])]
    messages = [{"role": role, "content": text} for role, text in [*said, ("assistant", "ho")]]
    bo = {"gender": "M", "interests": "骑行"}
    for profiles in ({"assistant": bo, "user": ["i sail."]}, ["i sail.", bo]):
        (record,) = read(as_lines([{"messages": messages, "profiles": profiles, "turns": 3}]))
        assert record["profiles"] == [Profile(sentences=("i sail.",)), BO]
        assert record["turns"] == [Turn(1, "hello"), Turn(0, "hi"), Turn(1, "ho", True)]
    assert read(as_lines([{"messages": messages[1:]}]))[0]["profiles"] == [Profile()] * 2
    with pytest.raises(InputError, match=r"line 1: .*'pilot'"):
        read(as_lines([{"messages": messages, "profiles": {"pilot": bo}}]))


def test_transfertransfo_in_every_container(read):
    steps = [
        {"history": ["__ SILENCE __"], "candidates": ["no", "ahoy"]},
        {"history": ["__ SILENCE __", "ahoy", "hello"], "candidates": ["no", "fine wind"]},
    ]
    records = [{"personality": [f"i {verb}."], "utterances": steps} for verb in ("sail", "row")]
    document = json.dumps({"train": records[:1], "valid": records[1:]}, indent=1)
    expected = read(document)
    assert expected[0]["profiles"] == [Profile(), Profile(sentences=("i sail.",))]
    assert expected[0]["turns"] == [Turn(1, "ahoy"), Turn(0, "hello"), Turn(1, "fine wind", True)]
    for content in (json.dumps(records), as_lines(records), as_parquet(records)):
        assert read(content) == expected
    assert read(gzip.compress(document.encode("utf-8-sig")), split="test") == expected[1:]
    with pytest.raises(InputError, match=r"record 2: .*utterances"):
        read(json.dumps([records[0], {"personality": []}]))
    with pytest.raises(InputError, match="line 5: not one whole JSON"):
        read(document.replace('"i sail."', "oops"))


def test_synthetic_persona_chat_leaves_out_stage_directions(read):
    header = ["user 1 personas", "user 2 personas", "Best Generated Conversation"]
    talk = "*User 2:* Ahoy!\n\n[Later]\nUser 1:Hello."
    first, second = read(as_csv([header, ["I sail.\nI row.", "I fish.", talk], ["a", "b", ""]]))
    assert [p.sentences for p in first["profiles"]] == [("I sail.", "I row."), ("I fish.",)]
    assert first["turns"] == [Turn(1, "Ahoy!"), Turn(0, "Hello.", True)]
    assert second["turns"] == []


def test_dulemon(read):
    record = {
        "bot_persona": ["B1: 我 会 修 钟"],
        "user_said_persona": ["U1: 我 养 蜂"],
        "user_no_said_persona": ["U2: 我 怕 冷"],
        "conversation": ["Usr: 蜂蜜 要 吗\tU1", "Bot:ok ， 来 一 罐"],
    }
    (found,) = read(as_lines([record]))
    assert [p.sentences for p in found["profiles"]] == [("我养蜂", "我怕冷"), ("我会修钟",)]
    assert found["turns"] == [Turn(0, "蜂蜜要吗"), Turn(1, "ok ，来一罐", True)]


def test_kvpi_as_dialogues(read):
    profile = "{'constellation': '白羊座', 'loc': '海外 其他', 'gender': 'male'}"
    header = "ID\tQuery\tResponse\tProfile\tDomain\tConsistency_Label\n"
    (record,) = read(f"{header}1\t在吗\t在烤面包\t{profile}\t0\t0\n")
    assert record["profiles"] == [Profile(), Profile("male", "海外", ("白羊座",))]
    assert record["turns"] == [Turn(0, "在吗"), Turn(1, "在烤面包", True)]
    saved = as_csv([header.split(), [1, "在吗", "在烤面包", profile, 0, 0]], ";")
    assert read(saved) == [record]
    assert read(f"{profile} <SEP> 在烤面包\t0\t0")[0]["turns"] == [Turn(0, "在烤面包")]


WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)
TEXTS = st.lists(WORDS | st.sampled_from(["NA", "null", '"']), min_size=1, max_size=3).map(" ".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3), min_size=1, max_size=3))
def test_readers_round_trip(read, dialogues):
    said = [[(n, text) for pair in pairs for n, text in enumerate(pair)] for pairs in dialogues]
    roles = ["user", "assistant"]
    rows = [HEADER[:3], *([id_, roles[n], t] for id_, turns in enumerate(said) for n, t in turns)]
    for content in (
        as_lines({"turns": [{"speaker": n, "text": t} for n, t in turns]} for turns in said),
        as_lines({"messages": [{"role": roles[n], "content": t} for n, t in d]} for d in said),
        "".join(f"{n} {q}\t{r}\n" for pairs in dialogues for n, (q, r) in enumerate(pairs, 1)),
        as_parquet([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]),
        *(as_csv(rows, delimiter) for delimiter in ",;\t"),
    ):
        assert [[(t.speaker, t.text) for t in r["turns"]] for r in read(content)] == said
