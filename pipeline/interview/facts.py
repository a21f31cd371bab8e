"""A profile's facts as slots and values: made up, or found in a corpus's profile."""

import re
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from ..records import Language, Profile
from ..templates import fill
from .bank import Slot, Value, any_of, bank_of
from .grammar import GRAMMARS


class Fact(NamedTuple):
    slot: str
    value: Value
    text: str  # an entry of `Profile.facts`


def made_up(name: str, slot: Slot, value: Value, chance: Random) -> Fact:
    return Fact(name, value, slot.say(chance.choice(slot.facts), value.name))


def rivals_among(value: Value, others: list[Value]) -> list[Value]:
    """Those that cannot be true beside it."""
    own = {word.lower() for word in (*value.spellings, *value.within)}
    return [
        other
        for other in others
        if not own & set(map(str.lower, other.spellings)) and value.name not in other.within
    ]


def fitting_facts(profile: Profile, language: Language) -> dict[str, Fact]:
    """By slot, the fact that gives its value, where no other fact could give another."""
    found = dict(_attributes(profile, language))
    for sentence in profile.sentences:
        for fact in facts_in(sentence, language):
            found.setdefault(fact.slot, fact)
    return {
        name: fact
        for name, fact in found.items()
        if not any(
            names_a_value(text, name, language) for text in set(profile.facts()) - {fact.text}
        )
    }


def facts_in(sentence: str, language: Language) -> Iterator[Fact]:
    grammar = GRAMMARS[language]
    plain = grammar.in_first_person(grammar.normalise(sentence)).rstrip(".!。！ ")
    if grammar.denial.search(plain):
        return
    for name, (stated, values, by_spelling) in _patterns(language).items():
        if (found := stated.match(plain)) and len(values.findall(plain)) <= 1:
            yield Fact(name, by_spelling.get(spelling_key(found[1]), Value((found[1],))), sentence)


def names_a_value(text: str, slot: str, language: Language) -> bool:
    _, values, _ = _patterns(language)[slot]
    return bool(values.search(GRAMMARS[language].normalise(text)))


def listed_value(text: str, slot: Slot) -> Value:
    """With its other spellings, if the slot knows it."""
    return spellings_of(slot.known()).get(spelling_key(text), Value((text,)))


def spellings_of(values: list[Value]) -> dict[str, Value]:
    """A later value takes a spelling from an earlier one."""
    return {spelling_key(spelling): value for value in values for spelling in value.spellings}


def spelling_key(spelling: str) -> str:
    return spelling.lower().replace("-", " ")


def _attributes(profile: Profile, language: Language) -> Iterator[tuple[str, Fact]]:
    slots = bank_of(language).slots
    if profile.gender:
        value = listed_value(profile.gender, slots["gender"])
        yield "gender", Fact("gender", value, f"gender: {profile.gender}")
    if places := profile.places:
        # To name the province is to answer.
        value = Value(places[::-1], listed_value(places[-1], slots["home"]).within)
        yield "home", Fact("home", value, f"area: {profile.area}")


@cache
def _patterns(
    language: Language,
) -> dict[str, tuple[re.Pattern[str], re.Pattern[str], dict[str, Value]]]:
    """For each slot: a fact that states it, any of its values, and those by their spellings."""
    patterns, end = {}, GRAMMARS[language].fact_end
    for name, slot in bank_of(language).slots.items():
        by_spelling = spellings_of(slot.known())
        values = any_of(by_spelling)
        value = f"({slot.fits})" if slot.fits else values + end
        stated = re.compile(f"{fill(slot.stated, topic=slot.topic)} ?{value}", re.I)
        patterns[name] = stated, re.compile(values, re.I), by_spelling
    return patterns
