import gzip
import json
import re

import pytest

from pipeline.corpus import blocks
from pipeline.errors import InputError
from pipeline.records import Profile, Turn

PARLAI = (
    "1 your persona: i keep bees.\n"
    "2 partner's persona: i  mend clocks.\n"
    "3 what is that hum ?\tmy bees , sorry .\t\tno idea|my bees , sorry .\n"
    "4 do they sting ?\tonly on mondays .\n"
    "1 your persona: i sail.\n"
    "2\u00a0__SILENCE__\tahoy there\n"
    "3 ahoy yourself\tfine wind today\n"
)
NATIVE = (
    '{"id": "a-1", "profiles": [{"gender": "Ｆ.", "area": "Ontario,Toronto", "interests": ["chess",'
    ' " ", "chess"]}, {}, {"gender": "男", "sentences": ["i fly\\nkites."], "area": null}],'
    ' "turns": [{"speaker": 2, "text": " windy\\r\\n today "}, {"speaker": 2, "text": "null"},'
    ' {"speaker": 0, "text": "très 🪁"}]}\n'
)
BAKER = {"gender": "female", "loc": "四川 绵阳", "tag": ["烘焙;DIY"]}
RIDER = {"gender": "male", "loc": "海外 其他", "tag": ["骑行"]}
WEIBO = {
    "dialog": [["面包 烤 好 了 ！"], ["我 骑 BMX 过去   等 我"]],
    "profile": [BAKER, RIDER],
    "uid": [0, 1],
}


def line_of(record):
    return json.dumps(record, ensure_ascii=False) + "\n"


def test_parlai_offers_your_replies_but_never_the_opening(read):
    bees, sailing = read(PARLAI)
    assert bees["profiles"] == [
        Profile(sentences=("i mend clocks.",)),
        Profile(sentences=("i keep bees.",)),
    ]
    assert bees["turns"] == [
        Turn(0, "what is that hum ?"),
        Turn(1, "my bees , sorry .", True),
        Turn(0, "do they sting ?"),
        Turn(1, "only on mondays .", True),
    ]
    assert sailing["line"] == 5
    assert sailing["turns"] == [
        Turn(1, "ahoy there"),
        Turn(0, "ahoy yourself"),
        Turn(1, "fine wind today", True),
    ]


def test_parlai_ids_ignore_candidates(read):
    assert read(PARLAI) == read(PARLAI.replace("\t\tno idea|my bees , sorry .", ""))


def test_our_format_is_cleaned_and_renumbered(read):
    (record,) = read(NATIVE)
    assert re.fullmatch("[0-9a-f]{16}", record["id"])
    assert record["profiles"] == [
        Profile("female", "Ontario, Toronto", ("chess",)),
        Profile("male", sentences=("i fly kites.",)),
    ]
    assert record["turns"] == [
        Turn(1, "windy\n today"),
        Turn(1, "null", True),
        Turn(0, "très 🪁", True),
    ]


@pytest.mark.parametrize("given", ["a:b", "../x", "你好", "x" * 99, "", "a\n", 1.5, ["a"], None])
def test_an_unsafe_id_leaves_no_trace(read, given):
    (record,) = read(line_of(json.loads(NATIVE) | {"id": given}))
    assert len(record["id"]) == 16
    int(record["id"], 16)


@pytest.mark.parametrize(
    ("wrap", "tags", "responder"),
    [
        (lambda text: [text], lambda tag: tag, None),
        (lambda text: [text], lambda tag: tag[0], "responder_profile"),
        (lambda text: [text], lambda tag: tag, "response_profile"),
        (lambda text: [text], lambda tag: tag, "responder_profile"),
        (lambda text: text, lambda tag: tag[0].split(";"), "responder_profile"),
        (lambda text: text, lambda tag: tag[0].split(";"), None),
    ],
)
def test_personal_dialog_layouts_agree(read, wrap, tags, responder):
    profiles = [profile | {"tag": tags(profile["tag"])} for profile in (BAKER, RIDER)]
    texts = [wrap(text) for (text,) in [*WEIBO["dialog"], ["路上 小心"]]]
    layout = {"dialog": texts, "uid": [0, 1, 0], "golden_response": None, "responder_profile": None}
    if responder:
        layout = {"dialog": texts[:2], "uid": [0, 1], "golden_response": texts[2]}
        layout[responder] = profiles[0]
    (record,) = read(line_of(layout | {"profile": profiles}))
    assert record["profiles"] == [
        Profile("female", "四川, 绵阳", ("烘焙", "DIY")),
        Profile("male", "海外", ("骑行",)),
    ]
    assert record["turns"] == [
        Turn(0, "面包烤好了！"),
        Turn(1, "我骑 BMX 过去等我", responder is None),
        Turn(0, "路上小心", True),
    ]


@pytest.mark.parametrize(
    ("profiles", "uid", "responder", "speakers"),
    [
        ([BAKER], [0], RIDER, [0, 1]),
        ([BAKER, BAKER], [1, 0], BAKER, [1, 0, 1]),
        ([BAKER, BAKER], [0, 1], BAKER, [0, 1, 0]),
        ([BAKER, RIDER], [0, 1], RIDER, [0, 1, 1]),
        ([BAKER, BAKER], [0, 1], RIDER, [0, 1, 2]),
    ],
)
def test_the_responder_is_found_by_profile(read, profiles, uid, responder, speakers):
    layout = {"dialog": [["好"]] * len(uid), "uid": uid, "profile": profiles}
    (record,) = read(line_of(layout | {"golden_response": ["行"], "responder_profile": responder}))
    assert [turn.speaker for turn in record["turns"]] == speakers
    assert record["profiles"][speakers[-1]].gender == responder["gender"]


@pytest.mark.parametrize("content", [PARLAI, NATIVE * 2, line_of(WEIBO) * 2], ids=len)
@pytest.mark.parametrize("block_bytes", [7, 1 << 20])
def test_ways_of_saving_change_nothing(read, monkeypatch, content, block_bytes):
    expected = read(content)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    assert read(content, "renamed.csv") == expected
    assert read(content.replace("\n", "\r\n").encode("utf-8-sig")) == expected
    assert read(content.replace("\n", "\r")) == expected
    assert read(content.rstrip("\n")) == expected
    assert read(gzip.compress(content.encode())) == expected
    spaced = read("\n" + content.replace("\n", "\n \n"))
    assert spaced == [record | {"line": 2 * record["line"]} for record in expected]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PARLAI + "4 no tab here\n", "line 8: .*tab"),
        (PARLAI + "hello\tthere\n", "line 8: .*number"),
        (PARLAI + "4 your persona: late.\n", "line 8: .*follows a turn"),
        ("2 hi\tho\n", "line 1: .*starts at 1"),
        (NATIVE + NATIVE[:50], "line 2: not one whole JSON"),
        (NATIVE + "\n[]", "line 3: Expected `object`"),
        (NATIVE.replace('"speaker": 0', '"speaker": 3'), "line 1: speaker 3"),
        (NATIVE.replace('"null"', "null"), r"line 1: .*turns\[1\].text"),
        (NATIVE.replace("interests", "hobbies"), "line 1: .*hobbies"),
        (line_of(WEIBO | {"uid": [0]}), "line 1: `uid` has 1"),
        (line_of(WEIBO | {"uid": [0, -1]}), "line 1: `uid` -1"),
        (line_of(WEIBO | {"golden_response": ["好"]}), "line 1: .*responder_profile"),
        ("speaker,text\n", "line 1: unknown format"),
        ('{"turns": ' + "[" * 100_000, "line 1"),
        ("\n \n", "empty"),
        (NATIVE.encode("utf-16"), "line 1: .*UTF-8"),
        ('{"turns": []}\n'.encode("utf-16-le"), "line 1: .*UTF-16"),
        (json.dumps(WEIBO, indent=2).replace("1", "one"), "line [0-9]+: not one whole JSON"),
        (NATIVE + NATIVE.replace('"area": null', '"area": NaN'), "line 2: .*no NaN"),
        (PARLAI.encode("utf-16-le"), "line 1: .*UTF-8"),
        (PARLAI.encode() + "4 café\toui".encode("cp1252"), "line 8: .*UTF-8"),
        (line_of(WEIBO).encode() + line_of(WEIBO).encode("gbk"), "line 2: .*UTF-8"),
        (gzip.compress(PARLAI.encode())[:-9], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_record_is_named_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=f"broken.txt.*{message}"):
        read(content, "broken.txt")
