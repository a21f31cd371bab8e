"""A bot's own facts, from a file that its maker wrote."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

import msgspec
from ruamel.yaml import YAML, YAMLError

from ..corpus.blocks import read_text_lines
from ..corpus.readers.cleaning import collapse_spaces, split_sentences
from ..errors import InputError
from ..records import Exchange, Language, Profile
from ..templates import fill
from .bank import Part, Slot, Value, any_of, bank_of
from .facts import Fact, facts_in, listed_value, made_up, rivals_among
from .grammar import GRAMMARS
from .questions import Case, Interview, ask_about

_FORM = 'write a fact a line, as "job: baker", or as "ship: {value: Beagle, rivals: [Victory]}"'


class _WithRivals(msgspec.Struct, forbid_unknown_fields=True):
    value: str
    rivals: list[str]


@dataclass
class GivenFacts:
    facts: list[Fact] = field(default_factory=list)
    slots: dict[str, Slot] = field(default_factory=dict)  # each with the rivals that it was given
    unasked: list[str] = field(default_factory=list)  # in the profile, but in no slot

    @property
    def profile(self) -> Profile:
        return Profile(sentences=(*dict.fromkeys(fact.text for fact in self.facts), *self.unasked))


def read_facts(path: Path, language: Language) -> GivenFacts:
    """A mapping from slots to values, as YAML or JSON; or sentences, as a list or as plain text."""
    text, given = "".join(read_text_lines(path)), GivenFacts()
    is_plain = path.suffix.lower() not in (".json", ".yaml", ".yml")
    if is_plain and not all(
        re.match(r"#|[^.。]{1,40}[:：]", line) for line in text.split("\n") if line
    ):
        content: Any = list(split_sentences(text))
    else:
        try:  # every value as it is written, so that `no` and `007` stay text
            content = YAML(typ="base").load(re.sub(r"[^\S\n]", " ", text.replace("：", ": "))) or {}
        except YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place = f"{path}, line {mark.line + 1}" if mark else path
            raise InputError(f"{place}: {getattr(error, 'problem', error)}; {_FORM}") from None
    try:
        if isinstance(content, list):
            _take_sentences(msgspec.convert(content, list[str]), given, language)
        else:
            _take_values(msgspec.convert(content, dict[str, str | _WithRivals]), given, language)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}; {_FORM}") from None
    if not given.facts:
        slots = ", ".join(bank_of(language).slots)
        raise InputError(f"{path}: no fact fits a slot; {_FORM}. The slots are {slots}")
    return given


def _take_sentences(sentences: list[str], given: GivenFacts, language: Language) -> None:
    for sentence in map(collapse_spaces, sentences):
        if not (facts := list(facts_in(sentence, language)) or list(_unlisted(sentence, language))):
            given.unasked.append(sentence)
        for fact in facts:
            _add(fact, bank_of(language).slots[fact.slot], given)


def _unlisted(sentence: str, language: Language) -> Iterator[Fact]:
    """A name, a place or a favourite that no list has."""
    grammar = GRAMMARS[language]
    plain = grammar.in_first_person(grammar.normalise(sentence)).rstrip(".!。！ ")
    for name, slot in bank_of(language).slots.items():
        found = re.fullmatch(fill(slot.stated, topic=slot.topic) + " ?(.{2,30})", plain, re.I)
        if found and (slot.is_liking or (name in ("name", "home") and not found[1][0].islower())):
            yield Fact(name, _spelt(found[1], name, slot), sentence)


def _take_values(
    values: dict[str, str | _WithRivals], given: GivenFacts, language: Language
) -> None:
    bank, grammar = bank_of(language), GRAMMARS[language]
    names = {alias: name for name, slot in bank.slots.items() for alias in (name, *slot.aliases)}
    for written, entry in values.items():
        thing = collapse_spaces(written.replace("_", " "))
        value, rivals = (entry, []) if isinstance(entry, str) else (entry.value, entry.rivals)
        value, *rivals = (
            re.sub(
                r"^an? |[.。]$| years? old$|岁$|(?<=\d)\.0$",
                "",
                grammar.normalise(text),
                flags=re.I,
            )
            for text in (value, *rivals)
        )
        if value.strip("| ") in ("", "null", "~"):
            raise ValueError(f"{written} has no value")
        name = names.get(thing.lower(), thing)
        slot = bank.slots.get(name) or replace(bank.custom, thing=thing)
        slot = replace(slot, values=rivals or slot.values, others=[*slot.values, *slot.others])
        if not slot.values:
            raise ValueError(f"{written} is no slot of the bank, so it needs rivals")
        own = _spelt(value, name, slot)
        if not rivals_among(own, slot.drawn()):
            raise ValueError(f"{written} needs a rival that is not its value")
        _add(Fact(name, own, slot.say(slot.facts[0], own.name)), slot, given)


def _spelt(written: str, name: str, slot: Slot) -> Value:
    """With the shorter ways to say it: "Portland, Oregon", "Mia Chen", "a cat named Tom"."""
    value, *others = filter(None, map(str.strip, written.split("|")))
    known = any_of(spelling for each in slot.known() for spelling in each.spellings)
    core = value.split()[0] if name == "name" else re.split("[,，]", value)[0]
    core = found[1] if (found := re.search(known, core, re.I)) else core
    listed = listed_value(core, slot)
    return Value(tuple(dict.fromkeys([value, *others, core, *listed.spellings])), listed.within)


def _add(fact: Fact, slot: Slot, given: GivenFacts) -> None:
    if fact.slot in given.slots:
        raise ValueError(f"{fact.slot} is given twice, and a slot takes one value")
    given.facts.append(fact)
    given.slots[fact.slot] = slot


def interview_on(
    given: GivenFacts, count: int, language: Language, part: Part, seed: int, user_says_it: bool
) -> tuple[list[Exchange], Interview]:
    """The facts in turn, each time against another user."""
    if not (facts := [fact for fact in given.facts if getattr(given.slots[fact.slot], part)]):
        raise InputError(f"each of these facts is in a slot that the {part} part does not have")

    def cases() -> Iterator[Case]:
        for number, own in enumerate(islice(cycle(facts), max(count, len(facts)))):
            chance, slot = Random(f"{seed}/{number}"), given.slots[own.slot]
            users = made_up(
                own.slot, slot, chance.choice(rivals_among(own.value, slot.drawn())), chance
            )
            yield Case(given.profile, Profile(sentences=(users.text,)), own, users, "given")

    exchanges, interview = ask_about(list(cases()), given.slots, language, part, user_says_it)
    interview.rivals = {name: slot.drawn() for name, slot in given.slots.items()}
    return exchanges, interview
