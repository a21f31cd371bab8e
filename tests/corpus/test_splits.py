"""Chat logs as teams keep them: windows, greetings, stock phrases and returning people."""

import json
from collections import Counter
from random import Random

import pytest

from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.settings import FilterSettings
from pipeline.demo.files import write_demo
from pipeline.demo.settings import DemoSettings
from pipeline.errors import InputError
from pipeline.tables import read_dialogues

SPLITS = ("train", "dev", "test")
GREETING = ["this is the bicycle workshop, how may we help you?", "good day", "what is broken?"]
CLOSING = ["that will be all, many thanks to you", "ride safely, and do call on us again"]
SETTINGS = FilterSettings(profiles="none", dev_share=0.1, test_share=0.1)


def chat(number, turns=12):
    return [f"chat {number} has come as far as its turn {turn}" for turn in range(turns)]


def terse(number, turns=12):
    return [f"{number}.{turn}" for turn in range(turns)]


def windows(texts, width, stride=1):
    return [texts[start : start + width] for start in range(0, len(texts) - width + 1, stride)]


def record(texts, profiles=((), ()), person=None):
    roles = ("user", "assistant")
    return {
        "messages": [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)],
        "profiles": dict(zip(roles, profiles, strict=True)),
    } | ({"user_id": person} if person else {})


def exchanges(dialogues):
    return {(e.history[-1].text, e.reply.text) for d in dialogues for e in d.exchanges()}


def read_splits(out):
    return {name: list(read_dialogues(out / f"{name}.parquet")) for name in SPLITS}


@pytest.fixture
def split(tmp_path):
    def split(**corpus):
        files = {name: tmp_path / f"{name}.jsonl" for name in corpus}
        for name, items in corpus.items():
            records = (item if isinstance(item, dict) else record(item) for item in items)
            files[name].write_text("".join(json.dumps(r) + "\n" for r in records))
        filter_corpus(files, SETTINGS, tmp_path / "out")
        return read_splits(tmp_path / "out")

    return split


def assert_near_the_shares(result, total):
    assert sum(map(len, result.values())) == total
    for name in ("dev", "test"):
        assert 0.04 < len(result[name]) / total < 0.18


COPIES = {
    "windows": lambda texts: windows(texts, 4),
    "windows that share one exchange": lambda texts: windows(texts, 4, 2),
    "wide windows": lambda texts: windows(texts, 15),
    "a row for each reply": lambda texts: [texts[:end] for end in range(2, len(texts) + 1)],
    "a greeting in front": lambda texts: [texts, GREETING + texts],
    "windows after a greeting": lambda texts: windows(GREETING + texts, 4),
    "a greeting before each window": lambda texts: [GREETING + w for w in windows(texts, 4, 2)],
    "other last replies": lambda texts: [[*texts, f"{texts[0]}, take {n}"] for n in range(4)],
    "many repeats": lambda texts: [texts] * 15,
}


@pytest.mark.parametrize("talk", [chat, terse])
@pytest.mark.parametrize("copies", COPIES)
def test_no_exchange_but_the_greeting_is_both_learnt_and_scored(split, copies, talk):
    train = [copy for number in range(120) for copy in COPIES[copies](talk(number, 30))]
    result = split(train=train)
    assert_near_the_shares(result, len(train))
    for name in ("dev", "test"):
        shared = exchanges(result[name]) & exchanges(result["train"])
        assert all(reply in GREETING for _, reply in shared)


@pytest.mark.parametrize("copies", COPIES)
def test_copies_of_an_official_test_are_dropped_and_no_others(split, copies):
    by_chat = [COPIES[copies](chat(number, 30)) for number in range(40)]
    test = [own[0] for own in by_chat[:20]]
    result = split(train=[copy for own in by_chat for copy in own], test=test)
    learnt = result["train"] + result["dev"]
    assert len(result["test"]) == 20
    assert all(reply in GREETING for _, reply in exchanges(learnt) & exchanges(result["test"]))
    assert sum(d.line > 20 * len(by_chat[0]) for d in learnt) == 20 * len(by_chat[0])


@pytest.mark.parametrize("profiles", ["none", "the bot's", "one pair", "returning users"])
@pytest.mark.parametrize("greeting", [GREETING, ["hi", "hey"], chat("of welcome", 14)])
def test_a_fixed_greeting_and_closing_make_no_copies(split, greeting, profiles):
    def own(number):
        bot = () if profiles == "none" else ["i true wheels."]
        users = {"one pair": ["i commute."], "returning users": [f"i own {number % 100} bells."]}
        return record(greeting + chat(number, 2) + CLOSING, (users.get(profiles, ()), bot))

    records = list(map(own, range(300)))
    assert_near_the_shares(split(train=records), 300)
    assert sum(map(len, split(train=records[75:], test=records[:75]).values())) == 300


def test_a_chat_that_ends_at_the_greeting_ties_nobody_together(split):
    chats = [record(GREETING + chat(n, 3), person=f"rider {n}") for n in range(200)]
    left = [record(GREETING, person=f"rider {n}") for n in range(200)]
    canned = [record(CLOSING, person=f"rider {n}") for n in range(200)]
    assert_near_the_shares(split(train=chats + left + canned), 600)


def test_windows_on_one_conversation_are_refused(split):
    with pytest.raises(InputError, match=r"97 records .* all one conversation"):
        split(train=windows(chat(0, 100), 4))


def test_one_long_conversation_among_others_is_learnt(split):
    for number in range(25):
        train = windows(chat(f"long {number}", 60), 4) + [chat(n, 2) for n in range(70)]
        assert sum(d.line <= 57 for d in split(train=train)["train"]) == 57


@pytest.mark.parametrize("first", range(0, 15, 3))
def test_three_conversations_fill_three_splits(split, first):
    train = [w for number in range(first, first + 3) for w in windows(chat(number, 23), 4)]
    assert [len(dialogues) for dialogues in split(train=train).values()] == [20, 20, 20]


def test_a_person_stays_in_one_split_as_chats_are_added(split):
    def homes(chats):
        result = split(train=[record(chat(n, 4), person=f"rider {n % 150}") for n in range(chats)])
        assert_near_the_shares(result, chats)
        return {(d.person, name) for name, dialogues in result.items() for d in dialogues}

    assert len(homes(600)) == 150
    assert homes(600) == homes(150)


def test_the_order_of_the_file_moves_no_conversation(split):
    def homes(train):
        return {(d.id, name) for name, dialogues in split(train=train).items() for d in dialogues}

    train = [w for number in range(60) for w in windows(chat(number), 4)]
    assert homes(train) == homes(Random(0).sample(train, len(train)))


@pytest.mark.parametrize("language", ["en", "zh"])
def test_templates_make_no_copies(tmp_path, language):
    demo = write_demo(DemoSettings(3000, 200, 400, 15), 1, tmp_path / "demo", language)
    funnels = filter_corpus({name: demo[name] for name in SPLITS}, SETTINGS, tmp_path / "official")
    assert not any(funnel.dropped for funnel in funnels.values())
    filter_corpus({"train": demo["train"]}, SETTINGS, tmp_path / "carved")
    assert_near_the_shares(read_splits(tmp_path / "carved"), 3000)


def test_no_person_of_multi_session_chat_is_in_two_splits(real_data, tmp_path):
    filter_corpus({"train": real_data / "msc" / "logs.jsonl.gz"}, SETTINGS, tmp_path)
    result = read_splits(tmp_path)
    assert_near_the_shares(result, 2004)
    homes = Counter(person for own in result.values() for person in {d.person for d in own})
    assert list(homes.values()) == [1] * 501


@pytest.mark.parametrize(
    "named",
    [
        lambda texts, id_: record(texts) | {"conversation_id": id_},
        lambda texts, id_: record(texts) | {"metadata": {"sessionId": id_}},
        lambda texts, id_: {"prompt": texts[0], "response": texts[1], "thread_id": id_},
        lambda texts, id_: {
            "turns": [{"speaker": n, "text": text} for n, text in enumerate(texts)],
            "chat_id": id_,
        },
    ],
)
def test_records_of_one_conversation_id_are_in_one_split(split, named):
    result = split(train=[named(t, n) for n in range(200) for t in windows(terse(n, 8), 2, 2)])
    assert_near_the_shares(result, 800)
    for dialogues in result.values():
        assert set(Counter(d.turns[0].text.split(".")[0] for d in dialogues).values()) == {4}
        assert {d.person for d in dialogues} == {""}


def test_a_person_joins_conversations_and_their_ids_join_the_rest(split):
    result = split(
        train=[
            record(texts, person=f"p{n // 2}" * (not at)) | {"conversation_id": n}
            for n in range(400)
            for at, texts in enumerate(windows(terse(n, 4), 2, 2))
        ]
    )
    assert_near_the_shares(result, 800)
    for dialogues in result.values():
        people = Counter(int(d.turns[0].text.split(".")[0]) // 2 for d in dialogues)
        assert set(people.values()) == {4}
