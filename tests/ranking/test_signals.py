import pytest
from pytest import approx

from pipeline.ranking.claims import ClaimChecker
from pipeline.ranking.signals import add_word_signals
from pipeline.records import Candidate, Dialogue, Exchange, Generation, Profile, Turn

ROBOT = Profile(sentences=("I have two dogs.", "I hate tomatoes.", "I can't swim."))
USER = Profile(area="Ontario, Toronto", sentences=("I play chess.", "I have a dog."))


@pytest.mark.parametrize(
    ("reply", "inventions", "borrowings", "reversals"),
    [
        ("My dog is with me.", 0, 0, 0),
        ("I do not have a dog.", 0, 0, 1),
        ("I love tomatoes, and I swim!", 0, 0, 2),
        ("I never swim", 0, 0, 0),
        ("No, I have dogs.", 0, 0, 0),
        ("I live in Toronto", 2, 1, 0),
        ("You play chess. Toronto is big.", 0, 0, 0),
        ("Can I play chess?", 0, 0, 0),
        ("", 0, 0, 0),
    ],
)
def test_only_what_the_robot_states_of_itself_counts(reply, inventions, borrowings, reversals):
    expected = {"inventions": inventions, "borrowings": borrowings, "reversals": reversals}
    assert ClaimChecker(ROBOT, USER, "en").signals(reply) == expected


def test_claims_in_chinese():
    checker = ClaimChecker(Profile(interests=("游泳",)), Profile(area="广东, 深圳"), "zh")
    assert checker.signals("我不喜欢游泳。") == {"inventions": 0, "borrowings": 0, "reversals": 1}
    assert checker.signals("我在深圳，你呢？") == {"inventions": 1, "borrowings": 1, "reversals": 0}
    assert not any(checker.signals("你在深圳吗？我喜欢游泳").values())


def signals_of(texts, robot, gold="hen"):
    turns = Turn(0, "red hen"), Turn(1, "old owl"), Turn(0, "big fox ran"), Turn(1, gold)
    exchange = Exchange(Dialogue("a", (USER, robot), turns), 3)
    generation = Generation("a:3", tuple(Candidate(text, -1.0, 1) for text in texts), -1.0, 1)
    return [own.signals for own in add_word_signals([exchange], [generation], "en")[0].candidates]


def test_overlaps_come_from_f1_and_know_nothing_of_the_gold_reply():
    texts, robot = ["red hen sat", "big fox", ""], Profile(sentences=("the elk", "sat up"))
    first, second, empty = signals_of(texts, robot)
    assert first["history_overlap"] == approx(0.8 / (3 + 4))
    assert (first["echo"], second["echo"]) == (0, approx(0.8 - 0.5))
    assert (first["repetition"], second["repetition"]) == (0.5, 1)
    assert not any(empty.values())
    assert signals_of(texts, robot, gold="big fox") == [first, second, empty]


def test_a_reply_that_repeats_itself_and_a_robot_without_a_profile():
    (own,) = signals_of(["so so so"], Profile())
    assert (own["repetition"], own["inventions"]) == (0.5, 0)
