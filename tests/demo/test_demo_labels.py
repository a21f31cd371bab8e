"""The slots of a turn's phrasing say whose profile it mentions, whatever the labeller's rules."""

import re
from itertools import islice
from random import Random

import pytest

from pipeline.demo.dialogues import compose_dialogues
from pipeline.demo.wording import read_wording
from pipeline.presence.labelling import label_corpus
from pipeline.presence.settings import LabelSettings
from pipeline.tables import DIALOGUES, read_dialogues, write_records


def patterns_with_slots(wording):
    phrasings = {each for t in wording.topics for each in t.prompts + t.replies + t.denials}
    for phrasing in phrasings:
        if phrasing.slots:
            either = "|".join(map(re.escape, phrasing.templates))
            pattern = re.sub(r"\\\{.*?\}", lambda _: f"({'|'.join(values(wording))})", either)
            yield re.compile(f"(?:{pattern})$"), {slot.split(".")[0] for slot in phrasing.slots}


def values(wording):
    yield from (*wording.region_of, *set(wording.region_of.values()))
    yield from (*wording.category_of, *set(wording.category_of.values()))
    for gender, persons in wording.persons_of.items():
        yield from (*persons, wording.title_of[gender])


def constructed(text, user, patterns, wording):
    for pattern, roles in patterns:
        if found := pattern.search(text):
            true_of_user = {*user.places, *user.interests, *wording.persons_of[user.gender]}
            if "your" in roles or ("guess" in roles and true_of_user & set(found.groups())):
                return "user"
            return "robot" if "my" in roles else "none"
    return "none"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_demo_is_labelled_as_constructed(language, tmp_path):
    wording = read_wording(language)
    patterns = list(patterns_with_slots(wording))
    file = tmp_path / "train.parquet"
    dialogues = compose_dialogues(wording, "test", Random(0), set())
    write_records(file, DIALOGUES, islice(dialogues, 400))
    label_corpus({"train": file}, language, LabelSettings(), tmp_path / "out")
    for dialogue in read_dialogues(tmp_path / "out" / file.name):
        for turn in dialogue.turns:
            user = dialogue.profiles[1 - turn.speaker]
            assert turn.presence == constructed(turn.text, user, patterns, wording), turn
