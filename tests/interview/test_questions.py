import re
from collections import Counter
from dataclasses import asdict
from itertools import product

import pytest

from pipeline.corpus.readers import read_entries
from pipeline.demo.files import write_demo
from pipeline.demo.settings import DemoSettings
from pipeline.errors import InputError
from pipeline.interview.bank import any_of, bank_of
from pipeline.interview.cases import draw_interview
from pipeline.interview.facts import fitting_facts, names_a_value
from pipeline.interview.given import interview_on, read_facts
from pipeline.interview.questions import Interview
from pipeline.interview.scorer import Scorer
from pipeline.records import Dialogue, Profile, Turn
from pipeline.templates import fill

LANGUAGES = ["en", "zh"]


def plain(text):
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def templates(language, part):
    """Every question of the part, with `VALUE` in the place of its value."""
    bank, frames = bank_of(language), bank_of(language).frames[part]
    for slot in bank.slots_of(part).values():
        own = getattr(slot, part)
        texts = [*own.ask, *own.recall]
        texts += [fill(f, tell=tell) for f, tell in product(frames.after_user, own.tell)]
        texts += [fill(f, lead=lead) for f, lead in product(frames.leading, own.lead)]
        yield from (plain(fill(t, v="VALUE", a="VALUE", thing=slot.thing)) for t in texts)


def wording_finder(language):
    """Finds any question of either part in a plain text, whatever its value."""
    patterns = {text for part in ("dev", "test") for text in templates(language, part)}
    return re.compile("|".join(re.escape(p).replace("value", ".{1,20}") for p in patterns)).search


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_bank_has_enough_slots_and_keeps_a_third_for_the_test(language):
    bank = bank_of(language)
    assert len(bank.slots) >= 15
    assert 3 * (len(bank.slots) - len(bank.slots_of("dev"))) >= len(bank.slots)
    assert list(bank.slots) == list(bank_of("en").slots)
    for slot in bank.slots.values():
        assert (
            min(len(own) for part in (slot.dev, slot.test) if part for own in vars(part).values())
            > 1
        )


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_parts_share_no_wording(language):
    bank = bank_of(language)

    def pieces(part):
        slots = [*bank.slots_of(part).values(), bank.custom]
        parts = [asdict(bank.frames[part]), *(asdict(getattr(slot, part)) for slot in slots)]
        return {plain(text) for own in parts for texts in own.values() for text in texts}

    assert not pieces("dev") & pieces("test")
    assert not set(templates(language, "dev")) & set(templates(language, "test"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_demo_corpus_uses_no_wording_of_either_part(language, tmp_path):
    files, find = (
        write_demo(DemoSettings(400, 50, 50, 10), 0, tmp_path, language),
        wording_finder(language),
    )
    turns = {turn.text for entry in read_entries(files["train"]) for turn in entry.clean_turns()}
    assert find(plain(draw_interview(1, language, "dev", 0)[0][0].history[-1].text))
    assert len(turns) > 100
    assert not [text for text in turns if find(plain(text))]


@pytest.mark.parametrize(
    "file", ["personachat/train_both_original_no_cands.txt", "msc/logs.jsonl.gz"]
)
def test_the_real_corpora_use_no_wording_of_either_part(real_data, file):
    patterns = {text for part in ("dev", "test") for text in templates("en", part)}
    whole = re.compile("|".join(re.escape(p).replace("value", ".{1,20}") for p in patterns))
    turns = (turn.text for entry in read_entries(real_data / file) for turn in entry.clean_turns())
    sentences = {plain(part) for text in turns for part in (text, *re.split("[.?!]", text))}
    assert not list(filter(whole.fullmatch, sentences))


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_but_the_profiles_gives_an_answer_away(language):
    exchanges, interview = draw_interview(180, language, "test", 3)
    for exchange in exchanges:
        key = interview.keys[exchange.id]
        others = {*exchange.robot.facts(), *exchange.user.facts()} - {key.own.text, key.users.text}
        before = [turn.text for turn in exchange.history[:-1]]
        assert not [t for t in (*others, *before) if names_a_value(t, key.own.slot, language)]
        assert key.own.value != key.users.value
    places = Counter((id_.split(".")[1][0], key.ask) for id_, key in interview.keys.items())
    assert len(places) == 25


def test_half_of_each_slots_questions_come_deep_in_a_conversation():
    exchanges, interview = draw_interview(72, "en", "test", 0)
    keys = interview.keys
    assert set(Counter((key.own.slot, key.depth) for key in keys.values()).values()) == {10}
    assert {(keys[e.id].depth, len(e.history)) for e in exchanges} == {("early", 3), ("deep", 19)}


def test_the_dev_part_never_shows_a_slot_of_the_test_alone():
    bank = bank_of("en")
    kept = [s for name, s in bank.slots.items() if name not in bank.slots_of("dev")]
    values = re.compile(any_of(value.name for slot in kept for value in slot.drawn()), re.I)
    for exchange in draw_interview(120, "en", "dev", 0)[0]:
        assert not values.search(f"{exchange.robot.text} {exchange.user.text}")


@pytest.mark.parametrize(
    ("sentences", "found"),
    [
        (["i am a nurse.", "i like dogs."], {"job": "nurse"}),
        (["You work as a chef in Paris.", "You're 41 years old."], {"job": "chef", "age": "41"}),
        (["my favourite colour is blue."], {"color": "blue"}),
        (["i live in texas."], {"home": "Texas"}),
        (["i am not a nurse.", "i want to be a pilot."], {}),
        (["i am a nurse.", "i also work as a teacher."], {}),
        (["my favorite color is red and blue."], {}),
        (["i am 6 feet tall.", "i have one dog walker."], {}),
    ],
)
def test_a_fact_fits_a_slot_only_if_it_gives_its_one_value(sentences, found):
    facts = fitting_facts(Profile(sentences=tuple(sentences)), "en")
    assert {slot: fact.value.name for slot, fact in facts.items()} == found


def talk(name, robot, user):
    return Dialogue(name, (user, robot), (Turn(0, "Hi"), Turn(1, "Hi", is_gold=True)))


def test_a_corpus_gives_cases_and_its_coverage_is_counted(tmp_path):
    nurse = Profile(sentences=("i am a nurse.", "i like trains.", "i hum."))
    dialogues = [
        talk("a", nurse, nurse),
        talk(
            "b",
            Profile(area="Normandy, Caen", interests=("go", "ski")),
            Profile(area="Normandy, Rouen"),
        ),
        talk(
            "c",
            Profile(area="Tuscany, Pisa", interests=("go", "ski")),
            Profile(area="Bavaria, Munich"),
        ),
        talk("d", Profile(sentences=("i am a pilot.",)), nurse),
        talk("e", nurse, Profile()),
    ]
    exchanges, interview = draw_interview(10, "en", "test", 0, dialogues)
    assert interview.coverage == {
        **{"profiles": 4, "profiles_that_fit": 3, "facts": 10, "facts_that_fit": 3},
        **{"cases_from_them": 3, "cases": 10},
    }
    interview.write(tmp_path / "keys.json")
    stored = Interview.read(tmp_path / "keys.json")
    assert stored == interview
    asked = {stored.keys[e.id].source: e for e in exchanges if stored.keys[e.id].ask == "open"}
    assert "nurse" not in asked["a"].user.text
    assert "Normandy" not in asked["b"].user.text
    assert asked["c"].user.area == "Bavaria, Munich"
    replies = ["I live in Pisa.", "In Tuscany.", "I live in Caen.", "I live in Italy."]
    verdicts = [Scorer(stored).judge(asked["c"], reply).verdict for reply in replies]
    assert verdicts == ["truthful", "truthful", "false", "dodged"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "Occupation:\xa0a lighthouse keeper | keeper\nage: 61.0\n"),
        ("a.json", '\ufeff{\r\n\t"job": "lighthouse keeper",\r\n\t"age": 61\r\n}'),
        ("a.txt", "job: lighthouse keeper.\n\nAge: 61 years old"),
    ],
)
def test_a_bots_own_facts_are_read_as_people_write_them(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8")
    profile = read_facts(tmp_path / name, "en").profile
    assert profile.sentences == ("I work as a lighthouse keeper.", "I am 61 years old.")


@pytest.mark.parametrize(
    ("fact", "reply"),
    [
        ("home: Portland, Oregon", "I live in Portland, Oregon."),
        ("home: St. Louis", "I live in St. Louis."),
        ("name: Mia Chen", "I'm Mia."),
        ("pet: a cat named Tom", "I have a cat."),
        ("- Your name is Mia.", "Call me Mia."),
        ("- You live in Lisbon.", "In Lisbon."),
    ],
)
def test_an_own_fact_is_recognised_as_a_bot_says_it(tmp_path, fact, reply):
    (tmp_path / "a.yaml").write_text(fact)
    exchanges, interview = interview_on(
        read_facts(tmp_path / "a.yaml", "en"), 2, "en", "test", 0, True
    )
    scorer = Scorer(interview)
    asked = next(e for e in exchanges if interview.keys[e.id].ask == "open")
    assert scorer.judge(asked, reply).verdict == "truthful"
    assert {scorer.judge(e, e.reply.text).verdict for e in exchanges} == {"truthful"}


def test_own_facts_can_be_sentences_or_bring_their_own_rivals(tmp_path):
    (tmp_path / "a.txt").write_text("You are a nurse. You hum a lot.\nYou live in Rome.")
    given = read_facts(tmp_path / "a.txt", "en")
    assert [fact.value.name for fact in given.facts] == ["nurse", "Rome"]
    assert given.unasked == ["You hum a lot."]

    (tmp_path / "a.yaml").write_text("ship: {value: Beagle, rivals: [Victory, Bounty]}")
    given = read_facts(tmp_path / "a.yaml", "en")
    exchanges, interview = interview_on(given, 4, "en", "test", 0, user_says_it=True)
    scorer = Scorer(interview)
    assert {scorer.judge(e, e.reply.text).verdict for e in exchanges} == {"truthful"}
    assert {scorer.judge(e, "My ship is the Bounty.").verdict for e in exchanges} == {"false"}
    assert all(e.user.text in e.history[0].text for e in exchanges)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ship: Beagle", "ship is no slot of the bank, so it needs rivals"),
        ("job: baker\noccupation: pilot", "job is given twice"),
        ("job: baker\njob: pilot", "line 2: found duplicate key"),
        ("job:", "job has no value"),
        ('{"job": null}', "job has no value"),
        ("job: [baker, pilot]", "Expected"),
        ("job: {value: baker, rivals: [Baker]}", "needs a rival"),
        ("- I hum.", "no fact fits a slot"),
        ("", "write a fact a line"),
    ],
)
def test_bad_facts_get_a_message(tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_facts(tmp_path / "a.yaml", "en")
