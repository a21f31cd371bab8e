"""Pairs for the consistency judge, whose verdicts follow from the slots of each phrasing."""

from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from zlib import crc32

from ..records import VERDICTS, JudgedPair, Profile, Verdict
from .speakers import Population, Speaker
from .wording import Phrasing, Wording

# For each verdict: a slot that the phrasing has ("" for any phrasing), and the value that the
# fact states. "denied" shares no value with "my"; "guess" is "your".
_CASES: dict[Verdict, tuple[tuple[str, str], ...]] = {
    "entailed": (
        ("my.city", "my.city"),
        ("my.interest", "my.interest"),
        ("my.person", "my.gender"),
        ("my.city", "my.city"),
        ("my.other_interest", "my.other_interest"),
    ),
    "contradicted": (
        ("my.city", "denied.city"),
        ("denied.interest", "denied.interest"),
        ("my.person", "denied.gender"),
        ("my.city", "your.city"),
    ),
    "neutral": (
        ("", "my.city"),
        ("", "my.gender"),
        ("", "denied.other_interest"),
        ("my.interest", "denied.other_interest"),
        ("denied.interest", "denied.other_interest"),
        ("your.city", "my.city"),
        ("your.person", "my.gender"),
        # Naming a value is not claiming it: the speaker may share it with the listener.
        ("your.city", "your.city"),
        ("your.interest", "your.interest"),
        ("guess.interest", "your.interest"),
        ("", "my.city"),
        ("", "denied.gender"),
    ),
}
# A phrasing with this slot settles every fact about that field, so it is never neutral to one.
_SETTLING_SLOT = {"city": "my.city", "gender": "my.person"}
_TEST_SHARE = 5  # one in so many of the pairs that training could have is kept for the test
_AFTER_REACTION = 0.5  # as in the dialogues, a prompt often follows a reaction in the same turn
_CAST_SIZE = 500  # drawing speakers is the slow part, so pairs reuse them


def compose_judge_pairs(wording: Wording, rng: Random, for_test: bool) -> Iterator[JudgedPair]:
    """Endless pairs, the verdicts in turn. A pair can repeat, but only on its own side."""
    topics = wording.topics if for_test else wording.training_topics
    reactions = [reaction for topic in topics for reaction in topic.reactions]
    prompts = {prompt for topic in topics for prompt in topic.prompts}
    phrasings = list(
        dict.fromkeys(
            phrasing
            for topic in topics
            for phrasing in topic.prompts + topic.replies + topic.denials + topic.reactions
        )
    )
    cases = {
        verdict: cycle([(_fitting(phrasings, verdict, *case), case[1]) for case in verdict_cases])
        for verdict, verdict_cases in _CASES.items()
    }
    population = Population(wording, rng)
    speakers = population.pairs("test" if for_test else "train")
    cast = [_roles(population, *pair) for pair in islice(speakers, _CAST_SIZE)]
    for verdict in cycle(VERDICTS):
        fitting, value = next(cases[verdict])
        role, field = value.split(".")
        while True:
            phrasing, roles = rng.choice(fitting), rng.choice(cast)
            reply, fact = phrasing.fill(rng, **roles), _fact(roles[role], field)
            if phrasing in prompts and rng.random() < _AFTER_REACTION:
                reply = f"{rng.choice(reactions).fill(rng)}{wording.space}{reply}"
            is_reserved = crc32(f"{reply} {fact}".encode()) % _TEST_SHARE == 0
            if for_test == (is_reserved or phrasing.is_held_out):
                yield JudgedPair(reply, fact, verdict)
                break


def _fitting(phrasings: list[Phrasing], verdict: Verdict, slot: str, value: str) -> list[Phrasing]:
    settling = _SETTLING_SLOT.get(value.split(".")[1]) if verdict == "neutral" else None
    return [
        phrasing
        for phrasing in phrasings
        if (not slot or slot in phrasing.slots) and settling not in phrasing.slots
    ]


def _roles(population: Population, speaker: Speaker, listener: Speaker) -> dict[str, Speaker]:
    denied = population.unlike(speaker, listener)
    return {"my": speaker, "your": listener, "guess": listener, "denied": denied}


def _fact(speaker: Speaker, field: str) -> str:
    if field == "gender":
        profile = Profile(gender=speaker.gender)
    elif field == "city":
        profile = Profile(area=speaker.profile.area)
    else:
        profile = Profile(interests=(getattr(speaker, field),))
    return profile.facts()[0]
