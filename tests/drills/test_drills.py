from collections import Counter

import pytest

from pipeline.drills.making import make_drills
from pipeline.drills.pool import Pool
from pipeline.drills.settings import DrillSettings
from pipeline.interview.bank import bank_of
from pipeline.interview.facts import facts_in
from pipeline.records import Dialogue, Profile, Turn
from tests.interview.test_questions import plain, wording_finder

FACTS = {
    "en": ["i am a sailor.", "You live in Caen.", "i collect stamps.", "i collect coins."],
    "zh": ["我是一名海员。", "你住在苏州。", "我喜欢集邮。", "我喜欢钓鱼。"],
}


def corpus(language, *more):
    turns = Turn(0, "..."), Turn(1, "!", is_gold=True)
    profiles = [Profile(sentences=(fact,)) for fact in (*FACTS[language], *more)]
    profiles.append(Profile("female", "Ontario, Ottawa"))
    return [Dialogue(f"real{n}", (Profile(), own), turns) for n, own in enumerate(profiles)]


def drills_of(language, *more, count=300):
    real = corpus(language, *more)
    return list(make_drills(real, Pool(real, language), DrillSettings(count), seed=0))


def answers(drills):
    return [e for drill in drills for e in drill.exchanges() if e.reply.is_target]


@pytest.mark.parametrize("language", FACTS)
def test_no_drill_uses_a_wording_of_the_interview(language):
    find, asked = wording_finder(language), answers(drills_of(language, count=1500))
    texts = {plain(text) for e in asked for text in (e.history[-1].text, e.reply.text)}
    assert len(texts) > 2000
    assert not list(filter(find, texts))


@pytest.mark.parametrize("language", FACTS)
def test_no_drill_asks_about_a_slot_that_is_kept_for_the_test(language):
    bank = bank_of(language)
    kept = {name: slot for name, slot in bank.slots.items() if not slot.dev}
    facts = [s.say(text, v.name) for s in kept.values() for text in s.facts for v in s.drawn()]
    loosely = {"en": "i adore {}.", "zh": "我喜欢{}。"}[language].format
    facts += [loosely(word) for s in kept.values() for v in s.drawn() for word in v.spellings]
    pool = Pool(corpus(language, *facts), language)
    pooled = [fact.text for own in pool.facts.values() for fact in own]
    assert not set(facts) & set(pooled)
    assert not [f for text in pooled for f in facts_in(text, language) if f.slot in kept]


@pytest.mark.parametrize("language", FACTS)
def test_each_answer_states_a_fact_of_the_right_speaker_and_names_its_source(language):
    drills = drills_of(language)
    assert drills == drills_of(language)
    sources = Counter()
    for exchange in answers(drills):
        kind, _, origin = exchange.reply.evidence[0].partition(": ")
        fact, _, source = origin.rpartition(" of ")
        owner, other = exchange.robot, exchange.user
        if kind == "about_user":
            owner, other = other, owner
        assert plain(fact) in map(plain, owner.facts())
        assert plain(fact) not in map(plain, other.facts())
        assert exchange.reply.presence == ("user" if kind == "about_user" else "robot")
        sources.update([kind, source])
    assert 0.8 < sources["agree"] / sources["deny"] < 1.25
    assert all(sources[f"dialogue real{number}"] for number in range(5))


def test_a_leading_question_claims_the_value_exactly_when_the_answer_agrees():
    drills = drills_of("en", count=1500)

    def said(fact, value):
        own = (e for e in answers(drills) if e.reply.text.lower().endswith(fact))
        return {(e.reply.text[:2].lower(), value in e.history[-1].text.lower()) for e in own}

    assert said("i live in caen.", "caen") == {("ye", True), ("no", False), ("i ", False)}
    assert said("i collect stamps.", "stamps") == {("i ", False)}  # it may collect coins too


def test_a_fact_in_the_second_person_is_answered_in_the_first():
    said = {e.reply.text.lower() for e in answers(drills_of("en")) if e.reply.presence == "robot"}
    assert "i live in caen." in said
    assert not [text for text in said if "you" in text.split()]


def test_a_synonym_is_no_rival():
    real = corpus("en", "i own a couch.", "i own a sofa.")

    def asked(compatible):
        drills = make_drills(real, Pool(real, "en", compatible), DrillSettings(300), 0)
        return any("couch" in e.reply.text for e in answers(drills))

    assert asked(set())
    assert not asked({("couch", "sofa")})
