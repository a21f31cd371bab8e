import json
from collections import Counter

import pytest

from pipeline.corpus.pairs import read_judged_chats, read_pairs
from pipeline.errors import InputError
from pipeline.records import JudgedChat, JudgedPair

ROWS = [
    ("[laughs] my hives are thriving", "i keep bees", "positive", "entailed"),
    ("the café is shut", "i keep bees", "neutral", "neutral"),
    ("i have never left land", "i sail", "negative", "contradicted"),
]
SEPARATED = "".join("</s>".join(row[:3]) + "\n" for row in ROWS)
OFFICIAL = [{"id": "x", "sentence1": a, "sentence2": b, "label": c} for a, b, c, _ in ROWS]
OURS = "".join(json.dumps({"reply": a, "fact": b, "verdict": d}) + "\n" for a, b, _, d in ROWS)


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        (tmp_path / "pairs").write_bytes(content.encode(encoding))
        return read_pairs(tmp_path / "pairs")

    return read


@pytest.mark.parametrize(
    "content", [SEPARATED, json.dumps(OFFICIAL), json.dumps(OFFICIAL, indent=1), OURS], ids=len
)
def test_layouts_agree(read, content):
    expected = [JudgedPair(reply, fact, verdict) for reply, fact, _, verdict in ROWS]
    assert read(content) == expected
    assert read("\n" + content.replace("\n", "\r\n\r\n").strip(), encoding="utf-8-sig") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SEPARATED + "a</s>b\n", "line 4: expected premise"),
        (SEPARATED + "a</s>b</s>maybe\n", "line 4: .*'maybe'"),
        (SEPARATED + " </s>b</s>neutral\n", "line 4: .*empty"),
        (OURS.replace("neutral", "maybe"), "line 2: .*'maybe'"),
        (json.dumps(OFFICIAL).replace("negative", "maybe"), r"'maybe'.*\[2\]"),
        (json.dumps(OFFICIAL)[:-5], "truncated"),
        ("[]", "no pairs"),
        ("reply,fact,verdict\n", "line 1: unknown format"),
    ],
)
def test_a_bad_pair_is_named(read, content, message):
    with pytest.raises(InputError, match=f"pairs.*{message}"):
        read(content)


def test_another_encoding_is_refused(read):
    with pytest.raises(InputError, match=r"line 2: .*UTF-8"):
        read(SEPARATED, encoding="cp1252")


def test_kvpi_pairs_a_reply_with_the_fact_of_its_domain(read):
    profile = "{'constellation': '白羊座', 'loc': '四川 绵阳', 'gender': 'female'}"
    malformed = "{constellation': 白羊座', 'loc': \"四川  绵阳, gender:female"
    labelled = "ID\tQuery\tResponse\tProfile\tDomain\tConsistency_Label\n"
    labelled += "".join(f'{n}\t"在吗\t我在烤面包\t{profile}\t{n}\t{2 - n}\n' for n in range(3))
    test = "".join(f"{malformed} <SEP> 我 在 烤 面包\t{2 - n}\t{n}\t0 1\n" for n in range(3))
    expected = [
        JudgedPair("我在烤面包", "gender: female", "contradicted"),
        JudgedPair("我在烤面包", "area: 四川, 绵阳", "entailed"),
        JudgedPair("我在烤面包", "interest: 白羊座", "neutral"),
    ]
    assert read(labelled) == read(test) == expected
    with pytest.raises(InputError, match="line 5: the label '3'"):
        read(labelled + f"9\t在吗\t在\t{profile}\t0\t3")


def test_kvpi_counts(real_data):
    pairs = read_pairs(real_data / "kvpi" / "KvPI_valid.txt")
    verdicts = Counter(pair.verdict for pair in pairs)
    assert verdicts == {"neutral": 5029, "entailed": 3120, "contradicted": 2851}


def test_dialogue_nli_counts(real_data):
    sizes = [len(read_pairs(real_data / "dnli" / name)) for name in ("train.txt", "dev.txt")]
    assert sizes == [8307, 3158]


def decode_line(texts, is_contradiction, marked):
    turns = [
        {"turn_id": n, "agent_id": n % 2, "text": text, "auxiliary": {}}
        for n, text in enumerate(texts)
    ]
    record = {"record_id": "a", "conversation_id": "b", "turns": turns, "verifications": []}
    marked = marked if is_contradiction else []
    record |= {"is_contradiction": is_contradiction, "aggregated_contradiction_indices": marked}
    return json.dumps(record) + "\n"


CHAT = ["I keep bees.", "I sail.", "Nice.", "And you?", "", "Well?", "I  keep no animal."]


def test_decode_pairs_the_last_turn_with_its_speakers_marked_turns(read):
    assert read(decode_line(CHAT, True, [0, 1, 6]) + decode_line(CHAT, False, [])) == [
        JudgedPair("I keep no animal.", "I keep bees.", "contradicted"),
        JudgedPair("I keep no animal.", "Nice.", "consistent"),
    ]


def test_chats_without_marked_turns_can_test_and_cannot_train(read, tmp_path):
    with pytest.raises(InputError, match=r"line 1: .*can be the judge_turns_test"):
        read(decode_line(CHAT, True, []))
    expected = JudgedChat("I keep no animal.", ("I keep bees.", "Nice."), True)
    assert read_judged_chats(tmp_path / "pairs") == [expected]


def test_decode_counts(real_data):
    assert len(read_pairs(real_data / "decode/contradictions.jsonl.gz")) == 19_973
    chats = read_judged_chats(real_data / "decode/human-bot.jsonl.gz")
    assert (len(chats), sum(chat.is_contradiction for chat in chats)) == (395, 194)
