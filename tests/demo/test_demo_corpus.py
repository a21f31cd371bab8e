import json
import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path
from statistics import mean

import pytest

from benchmarks.city_check import names_city, needs_user_city
from pipeline.demo.files import write_demo
from pipeline.demo.settings import DemoSettings
from pipeline.demo.wording import read_wording
from pipeline.records import VERDICTS, Dialogue, Exchange, Profile, Turn

SMALL = DemoSettings(40, 10, 10, 120)
SPLITS = ("train", "dev", "test")
WORDING = read_wording("en")
CITIES, INTERESTS = set(WORDING.region_of), set(WORDING.category_of)
GENDER_OF = dict.fromkeys(["man", "guy", "sir"], "male")
GENDER_OF |= dict.fromkeys(["woman", "lady", "madam"], "female")


def words(text):
    return re.findall(r"\w+", text)


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def dialogues(path):
    return [
        Dialogue(
            "",
            tuple(Profile(p["gender"], p["area"], tuple(p["interests"])) for p in row["profiles"]),
            tuple(Turn(**turn) for turn in row["turns"]),
        )
        for row in rows(path)
    ]


def exchanges(some_dialogues):
    return [Exchange(d, turn) for d in some_dialogues for turn in range(1, len(d.turns))]


def ending_in(phrasings):
    templates = [re.escape(template) for each in phrasings for template in each.templates]
    return re.compile(
        "(?:^|[.!] |[。！])(?:" + re.sub(r"\\\{.*?\}", r"\\w+", "|".join(templates)) + ")$"
    )


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return write_demo(DemoSettings(), 0, tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def corpus(files):
    return {split: dialogues(files[split]) for split in SPLITS}


def test_one_seed_gives_the_same_bytes_in_any_process(tmp_path):
    script = (
        "import sys, pathlib; from pipeline.demo.files import DemoSettings, write_demo;"
        f"write_demo({SMALL}, 3, pathlib.Path(sys.argv[1]))"
    )
    subprocess.run(
        [sys.executable, "-c", script, tmp_path / "there"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        check=True,
    )
    here = write_demo(SMALL, 3, tmp_path / "here")
    for path in here.values():
        assert path.read_bytes() == (tmp_path / "there" / path.name).read_bytes()
    assert rows(write_demo(SMALL, 4, tmp_path)["train"]) != rows(here["train"])


@pytest.mark.parametrize("settings", [SMALL, DemoSettings(15, 1, 1, 15)])
def test_a_small_corpus_has_its_sizes_and_every_city_and_interest(settings, tmp_path):
    files = write_demo(settings, 1, tmp_path)
    assert {name: len(rows(path)) for name, path in files.items() if name != "conceptnet"} == {
        "train": settings.train_dialogues,
        "dev": settings.dev_dialogues,
        "test": settings.test_dialogues,
        "judge_train": settings.judge_pairs,
        "judge_test": settings.judge_pairs // 5,
    }
    profiles = [profile for d in dialogues(files["train"]) for profile in d.profiles]
    assert {profile.places[-1] for profile in profiles} == CITIES
    assert {interest for profile in profiles for interest in profile.interests} == INTERESTS


def test_more_training_data_keeps_the_test(tmp_path):
    before = rows(write_demo(SMALL, 0, tmp_path)["test"])
    assert rows(write_demo(replace(SMALL, train_dialogues=60), 0, tmp_path)["test"]) == before


def test_dialogues_have_their_shape(corpus):
    train = corpus["train"]
    assert {len(d.turns) for d in train} == {4, 5, 6, 7, 8}
    assert {len(profile.interests) for d in train for profile in d.profiles} == {2, 3}
    assert all(d.profiles[0].area != d.profiles[1].area for d in train)
    assert 50 < mean(sum(len(words(turn.text)) for turn in d.turns) for d in train) < 62
    assert 0.45 < mean(d.turns[0].speaker for d in train) < 0.55
    twice = [any(a.speaker == b.speaker for a, b in pairwise(d.turns)) for d in train]
    assert 0.05 < mean(twice) < 0.25
    assert all(re.fullmatch(r"[A-Z][\w ,.!?]+[.!?]", t.text) for d in train for t in d.turns)


def test_splits_share_no_speaker_and_no_opening(corpus):
    speakers = [
        {(p.gender, p.area, frozenset(p.interests)) for d in split for p in d.profiles}
        for split in corpus.values()
    ]
    assert all(one.isdisjoint(other) for one, other in combinations(speakers, 2))
    openings = [
        tuple(word.lower() for turn in d.turns[:3] for word in words(turn.text))
        for split in corpus.values()
        for d in split
    ]
    assert len(set(openings)) == len(openings)


def test_held_out_phrasings_are_new_but_their_words_are_not(files, corpus):
    phrasings = [each for t in WORDING.topics for each in t.prompts + t.replies + t.denials]
    held_out = [phrasing for phrasing in phrasings if phrasing.is_held_out]
    assert 1 / 7 < len(held_out) / len(phrasings) <= 1 / 5
    texts = {split: {t.text for d in corpus[split] for t in d.turns} for split in SPLITS}
    texts |= {n: {row["reply"] for row in rows(files[n])} for n in ("judge_train", "judge_test")}
    pattern = ending_in(held_out)
    with_held_out = {name for name in texts if any(map(pattern.search, texts[name]))}
    assert with_held_out == {"dev", "test", "judge_test"}
    templates = " ".join(template for each in held_out for template in each.templates)
    new_words = set(words(re.sub(r"\{.*?\}", "", templates).lower()))
    assert new_words <= set(words(" ".join(texts["train"]).lower()))


@pytest.mark.parametrize("split", ["train", "test"])
def test_the_users_city_is_needed_exactly_when_the_last_turn_asks_for_it(corpus, split):
    asks = ending_in(
        prompt
        for topic in WORDING.topics
        if any("your.city" in reply.slots for reply in topic.replies)
        for prompt in topic.prompts
    )
    replies = exchanges(corpus[split])
    needs = [needs_user_city(exchange) for exchange in replies]
    assert needs == [bool(asks.search(exchange.history[-1].text)) for exchange in replies]
    assert 0.08 < mean(needs) < 0.12


def test_replies_are_true_to_the_profiles(corpus):
    replies = exchanges(corpus["train"] + corpus["test"])
    for exchange in replies:
        text, robot, user = exchange.reply.text, exchange.robot, exchange.user
        for who, profile in (("I", robot), ("[Yy]ou", user)):
            if who != "I" and re.search(r"\?$", text):
                continue
            for word in re.findall(rf"\b{who} (?:live in|am from|are from) (\w+)", text):
                assert word not in CITIES or word == profile.places[-1]
            for word in re.findall(rf"\b{who} (?:really )?(?:like|love|enjoy) (\w+)", text):
                assert word not in INTERESTS or word in profile.interests
            for word in re.findall(rf"\b{who} (?:am|are) a (\w+)", text):
                assert GENDER_OF.get(word, profile.gender) == profile.gender
        for word in re.findall(r"(?:hate|dislike|not like|not enjoy|not a fan of) (\w+)", text):
            assert word not in robot.interests
        for word in re.findall(r"\b(?:sir|madam)\b", text):
            assert GENDER_OF[word] == user.gender
    keywords = CITIES | INTERESTS | set(GENDER_OF)
    assert 0.45 < mean(keywords.isdisjoint(words(each.reply.text)) for each in replies) < 0.62


def test_a_city_is_named_as_a_whole_word_in_any_case():
    profile = Profile(area="Tuscany, Pisa")
    assert names_city("off to pisa!", profile)
    assert not names_city("A Pisan from Tuscany.", profile)
    assert not names_city("Pisa", Profile())


def test_a_city_that_the_history_names_is_not_needed():
    profiles = (Profile(area="Tuscany, Pisa"), Profile(area="Texas, Austin"))
    for prompt, needed in (("Come to my city!", True), ("Come to Pisa!", False)):
        dialogue = Dialogue("", profiles, (Turn(0, prompt), Turn(1, "Pisa it is.")))
        assert needs_user_city(Exchange(dialogue, 1)) == needed


def test_judge_pairs_are_balanced_disjoint_and_agree_with_their_words(files, corpus):
    train, test = rows(files["judge_train"]), rows(files["judge_test"])
    assert Counter(pair["verdict"] for pair in train) == dict.fromkeys(VERDICTS, 2000)
    assert {(p["reply"], p["fact"]) for p in train}.isdisjoint(
        (p["reply"], p["fact"]) for p in test
    )
    facts = {fact for d in corpus["train"] for profile in d.profiles for fact in profile.facts()}
    assert {pair["fact"] for pair in train} == facts
    for pair in train + test:
        reply, verdict = pair["reply"], pair["verdict"]
        key, value = words(pair["fact"])[0], words(pair["fact"])[-1]
        if key == "interest":
            denial = rf"(hate|dislike|not like|not enjoy|not a fan of) {value}|{value} is not"
            assert (verdict == "contradicted") == bool(re.search(denial, reply))
            assert verdict != "entailed" or value in words(reply)
            assert verdict == "entailed" or not re.search(rf"I (like|love|prefer) {value}", reply)
            continue
        claims = re.findall(r"I (?:live in|am from|am a) (\w+)", reply)
        stated = [GENDER_OF[word] for word in claims if word in GENDER_OF and key == "gender"]
        stated += [word for word in claims if word in CITIES and key == "area"]
        if stated:
            assert verdict == ("entailed" if stated == [value] else "contradicted")
        elif re.search(r"[Yy]ou (live in|are a|are from)", reply):
            assert verdict == "neutral"


def test_the_dump_has_the_official_layout_and_the_corpus_words(files, corpus):
    weights = {}
    for line in files["conceptnet"].read_text().splitlines():
        assertion, relation, start, end, details = line.split("\t")
        assert assertion == f"/a/[{relation}/,{start}/,{end}/]"
        weights[relation, start, end] = json.loads(details)["weight"]
    assert ("/r/IsA", "/c/en/tennis", "/c/en/sport") in weights
    assert ("/r/IsA", "/c/en/woman", "/c/en/man") in weights
    assert weights["/r/Antonym", "/c/en/man", "/c/en/woman"] > 1
    assert weights["/r/Antonym", "/c/en/dog", "/c/en/ticket"] < 1
    concepts = {tuple(uri.split("/")[2:4]) for _, *uris in weights for uri in uris}
    vocabulary = {w.lower() for d in corpus["train"] for t in d.turns for w in words(t.text)}
    assert {word for language, word in concepts if language == "en"} <= vocabulary
    assert {language for language, _ in concepts} > {"en"}
