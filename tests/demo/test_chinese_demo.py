import json
import re
from collections import Counter
from itertools import combinations
from statistics import mean

import pytest

from benchmarks.city_check import names_city, needs_user_city
from pipeline.demo.files import write_demo
from pipeline.demo.settings import DemoSettings
from pipeline.demo.wording import read_wording
from pipeline.lexicon.assertions import read_assertions
from pipeline.lexicon.chinese import simplify
from pipeline.presence.gazetteer import Gazetteer
from pipeline.records import VERDICTS, Profile

from .test_demo_corpus import SPLITS, dialogues, ending_in, exchanges, rows

WORDING = read_wording("zh")
CITY, INTEREST = "|".join(WORDING.region_of), "|".join(WORDING.category_of)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    settings = DemoSettings(1000, 100, 200, 1500)
    return write_demo(settings, 0, tmp_path_factory.mktemp("demo"), "zh")


@pytest.fixture(scope="module")
def corpus(files):
    return {split: dialogues(files[split]) for split in SPLITS}


def test_the_text_is_simplified_chinese_without_spaces(files, corpus):
    texts = {turn.text for d in corpus["train"] + corpus["test"] for turn in d.turns}
    texts |= {pair["reply"] for pair in rows(files["judge_test"])}
    assert all(re.fullmatch("[\u4e00-\u9fff，。！？]+[。！？]", text) for text in texts)
    assert all(simplify(text) == text for text in texts)
    assert "来我的城市玩吧！" in files["train"].read_text(encoding="utf-8")


def test_the_gazetteer_knows_every_city_and_its_province():
    gazetteer = Gazetteer((), "zh")
    assert all(city in gazetteer.cities_within(at) for city, at in WORDING.region_of.items())


def test_splits_share_no_speaker(corpus):
    speakers = [{profile for d in split for profile in d.profiles} for split in corpus.values()]
    assert all(one.isdisjoint(other) for one, other in combinations(speakers, 2))


def test_held_out_phrasings_are_new_but_their_characters_are_not(corpus):
    phrasings = [each for t in WORDING.topics for each in t.prompts + t.replies + t.denials]
    held_out = [phrasing for phrasing in phrasings if phrasing.is_held_out]
    texts = {split: {t.text for d in corpus[split] for t in d.turns} for split in SPLITS}
    pattern = ending_in(held_out)
    assert {split for split in SPLITS if any(map(pattern.search, texts[split]))} == {"dev", "test"}
    templates = "".join(template for each in held_out for template in each.templates)
    assert set(re.sub(r"\{.*?\}", "", templates)) <= set("".join(texts["train"]))


def test_the_users_city_is_needed_exactly_when_the_last_turn_asks_for_it(corpus):
    asks = ending_in(
        prompt
        for topic in WORDING.topics
        if any("your.city" in reply.slots for reply in topic.replies)
        for prompt in topic.prompts
    )
    replies = exchanges(corpus["train"] + corpus["test"])
    needs = [needs_user_city(exchange) for exchange in replies]
    assert needs == [bool(asks.search(exchange.history[-1].text)) for exchange in replies]
    assert 0.08 < mean(needs) < 0.12


def test_a_city_is_named_without_spaces_around_it():
    assert names_city("我早就想去广州了", Profile(area="广东, 广州"))
    assert not names_city("我早就想去广东了", Profile(area="广东, 广州"))


def test_what_speakers_say_of_themselves_is_true(corpus):
    for exchange in exchanges(corpus["train"] + corpus["test"]):
        text, robot = exchange.reply.text, exchange.robot
        assert set(re.findall(f"我(?:住在|家在|是)({CITY})", text)) <= set(robot.places)
        assert set(re.findall(f"我[很更]?喜欢({INTEREST})", text)) <= set(robot.interests)
        assert set(re.findall(f"(?:不喜欢|讨厌)({INTEREST})", text)).isdisjoint(robot.interests)
        for word in re.findall("我是个?([男女])", text):
            assert robot.gender == {"男": "male", "女": "female"}[word]


def test_judge_pairs_are_balanced_and_agree_with_their_words(files):
    train, test = rows(files["judge_train"]), rows(files["judge_test"])
    assert Counter(pair["verdict"] for pair in train) == dict.fromkeys(VERDICTS, 500)
    assert set(map(json.dumps, train)).isdisjoint(map(json.dumps, test))
    for pair in train + test:
        key, *_, value = pair["fact"].split()
        if key == "interest:":
            denial = f"(不喜欢|讨厌|厌烦){value}|{value}(不适合|没兴趣)"
            assert (pair["verdict"] == "contradicted") == bool(re.search(denial, pair["reply"]))
        elif key == "area:" and (said := re.search(f"我(?:住在|家在|是)({CITY})", pair["reply"])):
            assert pair["verdict"] == ("entailed" if said[1] == value else "contradicted")


def test_the_dump_has_traditional_labels_for_words_of_the_corpus(files, corpus):
    terms = {t for row in read_assertions(files["conceptnet"], "zh") for t in (row.start, row.end)}
    assert {"電影", "网球"} <= terms
    text = " ".join(turn.text for d in corpus["train"] for turn in d.turns)
    assert [term for term in terms if simplify(term) not in text] == []
