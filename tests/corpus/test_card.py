import pytest

from pipeline.corpus.card import describe_splits
from pipeline.corpus.sources import SYNTHETIC, is_synthetic
from pipeline.records import Dialogue, Profile, Turn
from pipeline.tables import DIALOGUES, write_records


def dialogue(script, opener=0, persona=(), person=""):
    turns = tuple(
        Turn((opener + n) % 2, text, n > 0, "robot" if n == 1 else "none")
        for n, text in enumerate(script.split("/"))
    )
    return Dialogue(script, (Profile(), Profile(sentences=persona)), turns, person=person)


def write_splits(folder, train, test):
    for name, dialogues in {"train": train, "dev": [], "test": test, "test_biased": []}.items():
        write_records(folder / f"{name}.parquet", DIALOGUES, dialogues)


@pytest.mark.parametrize(("language", "mean", "p95"), [("en", 14 / 12, 3), ("zh", 15 / 12, 4)])
def test_the_card_counts_what_was_planted(tmp_path, language, mean, p95):
    train = [dialogue("a/b", persona=("x", "y")), *map(dialogue, ["c/d", "e/f/g", "h/i"])]
    train.append(dialogue("j/k/l m no"))
    test = [dialogue("A/b"), dialogue("c/d", opener=1), dialogue("e/f", persona=("y", "X"))]
    test += map(dialogue, ["h/i/z", "j/k/z"])
    write_splits(tmp_path, train, test)
    funnel = {
        "train": {"dropped": {"in_test": 2, "no_area": 9}},
        "dev": {"dropped": {"in_test": 1}},
    }

    card = describe_splits(tmp_path, funnel, language)
    assert card["splits"]["train"] == {
        "dialogues": 5,
        "replies": 7,
        "presence": {"user": 0, "robot": 5, "none": 2},
        "mean_turns": 12 / 5,
        "mean_turn_length": pytest.approx(mean),
        "p95_turn_length": p95,
    }
    assert card["splits"]["dev"]["dialogues"] == 0
    assert card["overlap"] == {
        "train/test": {
            "equal": 1,
            "swapped": 1,
            "extended": 2,
            "shared_personas": 1,
            "shared_people": 0,
            "shared_exchanges": 5,
            "exchange_share": 5 / 7,
        }
    }
    assert card["removed_for_overlap"] == 3


def test_the_card_shows_a_leak_that_no_opening_gives_away(tmp_path):
    train = [dialogue("a/b/c d/e", person="ann"), dialogue("x/y", person="bo")]
    test = [dialogue("b/c\n\nd/e/f", person="ann"), dialogue("e/x", person="cy")]
    write_splits(tmp_path, train, test)
    card = describe_splits(tmp_path, {}, "en")
    overlap = card["overlap"]["train/test"]
    assert (overlap["extended"], overlap["shared_people"]) == (0, 1)
    assert (overlap["shared_exchanges"], overlap["exchange_share"]) == (2, 0.5)
    assert card["splits"]["test"]["mean_turn_length"] == pytest.approx(7 / 6)


def test_the_flag_says_what_is_synthetic_and_else_the_licence():
    assert is_synthetic({"licence": "CC0", "synthetic": True})
    assert not is_synthetic({"licence": SYNTHETIC, "synthetic": False})
    assert is_synthetic({"licence": "synthetic, written by this project"})
    assert not is_synthetic({"licence": "CC0"})
