import json
from dataclasses import replace

import pytest

from pipeline.errors import InputError
from pipeline.presence import batches, labelling
from pipeline.presence.settings import LabelSettings
from pipeline.records import Dialogue, Profile, Turn
from pipeline.tables import DIALOGUES, read_dialogues, write_records

ATTRIBUTES = (
    Profile("male", "Ontario, Toronto", ("chess", "jazz")),
    Profile("female", "Quebec, Montreal", ("rock climbing", "jazz")),
)
SAME_REGION = (Profile(area="Ontario, Toronto"), Profile(area="Ontario, Ottawa"))
REGIONS = (Profile(area="Ontario"), Profile(area="Quebec"))
SENTENCES = (
    Profile(sentences=("I enjoy kayaks.", "My ferret snores.")),
    Profile(sentences=("I enjoy swimming at dawn.", "My ferret bites.", "I have a job.")),
)
CHINESE = (
    Profile("male", "广东, 深圳", ("電影", "宅", "美食")),
    Profile("female", "北京, 海淀区", ("NBA", "美食", "我")),
)
FILLER = [
    Dialogue(f"filler{n}", SAME_REGION, (Turn(0, "enjoy your job"), Turn(1, "fine")))
    for n in range(100)
]


@pytest.fixture
def label(tmp_path):
    def run(language="en", **splits):
        files = {split: tmp_path / f"{split}.parquet" for split in splits}
        for split, dialogues in splits.items():
            write_records(files[split], DIALOGUES, dialogues)
        labelling.label_corpus(files, language, LabelSettings(), tmp_path / "out")
        return {
            split: list(read_dialogues(tmp_path / "out" / files[split].name)) for split in files
        }

    return run


@pytest.fixture
def label_reply(label):
    """The reply is by the second profile."""

    def run(profiles, text, language="en"):
        dialogue = Dialogue("test", profiles, (Turn(0, "hello"), Turn(1, text)))
        return label(language, train=FILLER, test=[dialogue])["test"][0].turns[1]

    return run


@pytest.mark.parametrize(
    ("profiles", "text", "presence"),
    [
        (ATTRIBUTES, "i would love to see Toronto's harbour", "user"),
        (ATTRIBUTES, "Quebec is cold", "robot"),
        (REGIONS, "ottawa is pretty", "user"),  # the training profiles put it in Ontario
        (ATTRIBUTES, "ottawa is pretty", "none"),  # but it is not Toronto
        (ATTRIBUTES, "you sound like a man", "user"),
        (ATTRIBUTES, "do you like a man with a beard ?", "none"),
        (ATTRIBUTES, "paris is pretty", "none"),
        (ATTRIBUTES, "you are a chess fan , right ?", "user"),
        (ATTRIBUTES, "i rock climb", "robot"),
        (ATTRIBUTES, "i like rock and my chessboard", "none"),
        (ATTRIBUTES, "as a woman i disagree", "robot"),
        (ATTRIBUTES, "are you a man ?", "user"),
        (ATTRIBUTES, "you are talking to a lady", "robot"),
        (ATTRIBUTES, "thank you , sir", "user"),
        (ATTRIBUTES, "i met a woman and a man", "none"),
        (ATTRIBUTES, "you are my man", "none"),
        (ATTRIBUTES, "i adore jazz . and you ?", "robot"),
        (ATTRIBUTES, "i hear that you adore jazz", "user"),
        (ATTRIBUTES, "jazz ?", "user"),
        (ATTRIBUTES, "jazz !", "robot"),
        (ATTRIBUTES, "", "none"),
        (SAME_REGION, "i would love to see toronto , ontario", "user"),
        (SAME_REGION, "you should see ottawa", "robot"),
        (SAME_REGION, "are you in ontario ?", "user"),
        (SENTENCES, "i swam today", "robot"),
        (SENTENCES, "a kayak sounds fun", "user"),
        (SENTENCES, "i enjoy that", "none"),
        (SENTENCES, "i have a job", "robot"),
        (SENTENCES, "how is your ferret ?", "user"),
        (SENTENCES, "my ferret is ill", "robot"),
    ],
)
def test_english(label_reply, profiles, text, presence):
    turn = label_reply(profiles, text)
    assert turn.presence == presence
    assert bool(turn.evidence) == (presence != "none")


@pytest.mark.parametrize(
    ("text", "presence"),
    [
        ("我 是 北京人", "robot"),
        ("海淀下雨了", "robot"),
        ("廣東好玩吗", "user"),
        ("广州好玩吗", "none"),
        ("你现在在北京吗", "none"),
        ("你也在北京吗", "robot"),
        ("你快来北京", "robot"),
        ("下个月去北京", "none"),
        ("下个月去深圳", "user"),
        ("我是个爱笑的女生", "robot"),
        ("作为女生很难同意", "robot"),
        ("你是一个细心的男生", "user"),
        ("他是一个细心的男生", "none"),
        ("男朋友 又 迟到 了", "robot"),
        ("我 喜欢 的 男生 转学 了", "robot"),
        ("你们男人都这么想", "user"),
        ("你女朋友真有趣", "user"),
        ("她男朋友又迟到了", "none"),
        ("我到了，门口有个男生", "none"),
        ("东北京剧团", "none"),
        ("一起看电影", "user"),
        ("住宅太贵", "none"),
        ("昨天的nba", "robot"),
        ("我 也 是 女生", "robot"),
        ("我在女生宿舍", "none"),
        ("姐今天很累", "robot"),
        ("我姐今天很累", "none"),
        ("谢谢帅哥", "user"),
        ("你喜欢美食", "user"),
        ("我喜欢美食", "robot"),
        ("喜欢美食吗", "user"),
    ],
)
def test_chinese(label_reply, text, presence):
    assert label_reply(CHINESE, text, "zh").presence == presence


def test_a_city_implies_a_profile_that_names_only_its_province(label_reply):
    assert label_reply((Profile(), Profile(area="广东")), "佛山下雨了", "zh").presence == "robot"


def test_an_implied_gender_has_its_evidence(label_reply):
    assert label_reply(CHINESE, "我男朋友在深圳", "zh").evidence == (
        'user: "深圳" matches "area: 广东, 深圳" (3.0)',
        'robot: "男朋友" matches "gender: female" (0.5)',
        'both match; robot by the pronoun "我"',
    )


def test_evidence_names_the_words_the_facts_and_the_rule(label_reply):
    assert label_reply(ATTRIBUTES, "Do you play Jazz?").evidence == (
        'robot: "Jazz" matches "interest: jazz" (2.0)',
        'user: "Jazz" matches "interest: jazz" (2.0)',
        'both match; user by the pronoun "you"',
    )


def test_rarity_comes_from_train_only(label):
    test = [Dialogue(str(n), SENTENCES, (Turn(0, "hi"), Turn(1, "kayak"))) for n in range(300)]
    assert label(train=FILLER, test=test)["test"][0].turns[1].presence == "user"
    assert label(train=FILLER + test, test=test)["test"][0].turns[1].presence == "none"


def test_only_labels_change_and_speakers_go_by_id(label, tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "_BATCH_ROWS", 2)
    turns = (Turn(1, "chess"), Turn(1, "chess", True), Turn(0, "chess"), Turn(0, "bye"))
    train = [Dialogue(str(n), ATTRIBUTES, turns[: n + 1], "a.txt", n) for n in range(5)]
    labelled = label(train=train, dev=[])
    assert [turn.presence for turn in labelled["train"][4].turns] == [
        *("user", "user", "robot", "none")
    ]
    assert train == [
        replace(one, turns=tuple(replace(turn, presence=None, evidence=()) for turn in one.turns))
        for one in labelled["train"]
    ]
    assert json.loads((tmp_path / "out" / "shares.json").read_text()) == {
        "train": {"user": 4, "robot": 3, "none": 2},
        "dev": {"user": 0, "robot": 0, "none": 0},
    }


def test_several_processes_give_what_one_gives(label, monkeypatch):
    turns = (Turn(0, "my ferret likes toronto"), Turn(1, "i swam to ottawa"))
    train = FILLER + [
        Dialogue(str(n), profiles, turns) for n, profiles in enumerate([SENTENCES, ATTRIBUTES] * 9)
    ]
    expected = label(train=train)
    monkeypatch.setattr(labelling, "_BATCH_ROWS", 10)
    monkeypatch.setattr(batches.loky, "cpu_count", lambda: 2)
    assert label(train=train) == expected


def test_another_table_format_is_refused_before_anything_is_written(tmp_path):
    files = {split: tmp_path / f"{split}.parquet" for split in ("train", "test")}
    write_records(files["train"], DIALOGUES, FILLER)
    write_records(files["test"], DIALOGUES.with_metadata({"bipersona.format": "2"}), FILLER)
    with pytest.raises(InputError, match=r"test\.parquet: a table of format 2"):
        labelling.label_corpus(files, "en", LabelSettings(), tmp_path / "out")
    assert not (tmp_path / "out").exists()
