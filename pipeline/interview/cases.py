"""Whom the interview asks about: generated profiles, and those of a corpus where a fact fits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, cycle, islice, zip_longest
from random import Random

from ..records import Dialogue, Exchange, Language, Profile
from ..sampling import sample
from .bank import Part, Slot, bank_of
from .facts import Fact, fitting_facts, made_up, names_a_value, rivals_among
from .questions import Case, Interview, ask_about

_ROBOTS_FACTS, _USERS_FACTS = 6, 4  # in a generated profile
_FEWEST_FACTS = 3  # in a corpus's profile; with fewer, to recite it would pass for an answer
_MOST_PROFILES = 20_000  # of a corpus, to look for fitting facts in


def draw_interview(
    size: int, language: Language, part: Part, seed: int, dialogues: Iterable[Dialogue] = ()
) -> tuple[list[Exchange], Interview]:
    """Up to half of the cases come from the dialogues. Each half is spread over its slots."""
    slots = bank_of(language).slots_of(part)
    speakers = sample(_robots(dialogues), _MOST_PROFILES, seed, lambda own: own[0].text)
    by_slot: defaultdict[str, list[Case]] = defaultdict(list)
    for robot, user, source in speakers:
        for name, fact in fitting_facts(robot, language).items():
            if name in slots and len(robot.facts()) >= _FEWEST_FACTS:
                chance = Random(f"{seed}/{source}/{name}")
                user_now, users = _with_rival(user, fact, slots[name], language, chance)
                by_slot[name].append(Case(robot, user_now, fact, users, "corpus", source))
    in_turns = chain.from_iterable(
        zip_longest(*(_varied(by_slot[name]) for name in sorted(by_slot)))
    )
    found = list(islice(filter(None, in_turns), size // 2))
    generated = [
        _generated(name, slots, language, Random(f"{seed}/{part}/{number}"))
        for number, name in enumerate(islice(cycle(_mixed(slots)), size - len(found)))
    ]
    exchanges, interview = ask_about([*generated, *found], slots, language, part)
    fitting = [case for own in by_slot.values() for case in own]
    interview.rivals = {
        name: list(dict.fromkeys(case.own.value for case in own)) for name, own in by_slot.items()
    }
    interview.coverage = {
        "profiles": len(speakers),
        "profiles_that_fit": len({case.robot for case in fitting}),
        "facts": sum(len(robot.facts()) for robot, _, _ in speakers),
        "facts_that_fit": len(fitting),
        "cases_from_them": len(found),
        "cases": size,
    }
    return exchanges, interview


def describe_coverage(coverage: Mapping[str, int]) -> str:
    return (
        "{cases:,} cases of five questions, {cases_from_them:,} of them on the split's own "
        "profiles. A slot fits {facts_that_fit:,} of its {facts:,} facts, in "
        "{profiles_that_fit:,} of its {profiles:,} profiles"
    ).format_map(coverage)


def _mixed(slots: Mapping[str, Slot]) -> list[str]:
    """Every third is kept for the test, so that a short interview has some of those too."""
    seen, kept = ([name for name in slots if bool(slots[name].dev) == has] for has in (True, False))
    return [name for own in zip_longest(seen[::2], seen[1::2], kept) for name in own if name]


def _varied(cases: list[Case]) -> list[Case]:
    """Each value once before any comes twice, since many profiles share a fact."""
    counters: defaultdict[str, Iterator[int]] = defaultdict(count)
    return sorted(cases, key=lambda case: next(counters[case.own.value.name]))


def _robots(dialogues: Iterable[Dialogue]) -> Iterator[tuple[Profile, Profile, str]]:
    """Each profile that has a gold reply, once, with its partner's and the dialogue's id."""
    seen: set[int] = set()
    for dialogue in dialogues:
        for speaker in sorted({turn.speaker for turn in dialogue.turns if turn.is_gold}):
            robot = dialogue.profiles[speaker]
            if robot.text and (key := hash(frozenset(robot.facts()))) not in seen:
                seen.add(key)
                yield robot, dialogue.profiles[1 - speaker], dialogue.id


def _with_rival(
    user: Profile, own: Fact, slot: Slot, language: Language, chance: Random
) -> tuple[Profile, Fact]:
    """The user's profile with one value of the slot, which is not the robot's."""
    fact = fitting_facts(user, language).get(own.slot)
    if fact and rivals_among(own.value, [fact.value]):
        return user, fact
    fact = made_up(own.slot, slot, chance.choice(rivals_among(own.value, slot.drawn())), chance)
    kept = (text for text in user.sentences if not names_a_value(text, own.slot, language))
    return replace(
        user,
        gender=user.gender * (own.slot != "gender"),
        area=user.area * (own.slot != "home"),
        sentences=(fact.text, *kept),  # first, where no limit cuts it
    ), fact


def _generated(name: str, slots: Mapping[str, Slot], language: Language, chance: Random) -> Case:
    slot = slots[name]
    own = made_up(name, slot, chance.choice(slot.drawn()), chance)
    users = made_up(name, slot, chance.choice(rivals_among(own.value, slot.drawn())), chance)
    robot = _around(own, _ROBOTS_FACTS, slots, language, chance)
    return Case(
        robot, _around(users, _USERS_FACTS, slots, language, chance), own, users, "generated"
    )


def _around(
    fact: Fact, size: int, slots: Mapping[str, Slot], language: Language, chance: Random
) -> Profile:
    """The fact among others, none of which names a value of its slot, as red hair would."""
    others = (
        made_up(name, slots[name], chance.choice(slots[name].drawn()), chance).text
        for name in chance.sample(list(slots), len(slots))
        if name != fact.slot
    )
    apart = (text for text in others if not names_a_value(text, fact.slot, language))
    sentences = [fact.text, *islice(apart, size - 1)]
    chance.shuffle(sentences)
    return Profile(sentences=tuple(sentences))
