"""The training profiles' facts by slot. The facts of one slot are each other's rivals."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from random import Random
from typing import NamedTuple

from ..lexicon.stems import stem
from ..lexicon.words import normalise, split_words
from ..records import Dialogue, Language
from ..templates import fill, fill_value
from .wording import Wording

Slot = tuple[str, str]  # a relation, and its thing

_MOST_FACTS = 200  # of one slot
_FEWEST_VALUES = 6  # a slot with fewer of the corpus's gets the stock ones too
_LONGEST_FACT = 80  # characters


class Fact(NamedTuple):
    slot: Slot
    value: str
    text: str  # as a profile has it
    said: str  # in the first person and in lower case, with no full stop
    source: str  # the id of a training dialogue that has it; empty for a stock fact


class Pool:
    def __init__(
        self,
        dialogues: Iterable[Dialogue],
        language: Language,
        compatible: Container[tuple[str, str]] = (),
    ) -> None:
        """`compatible` has the pairs of words that are no rivals, such as synonyms."""
        self.wording, self._language, self._compatible = (
            Wording.read(language),
            language,
            compatible,
        )
        self._patterns = [
            (name, re.compile(pattern))
            for name, relation in self.wording.relations.items()
            for pattern in relation.facts
        ]
        by_slot: defaultdict[Slot, dict[str, Fact]] = defaultdict(dict)
        for dialogue in dialogues:
            for text in (text for profile in dialogue.profiles for text in profile.facts()):
                fact = self.parse(text, dialogue.id)
                if fact and len(by_slot[fact.slot]) < _MOST_FACTS:
                    by_slot[fact.slot].setdefault(fact.said, fact)
        scarce = {
            s for s, own in by_slot.items() if len({f.value for f in own.values()}) < _FEWEST_VALUES
        }
        for fact in self._stock(scarce, set(by_slot)):
            by_slot[fact.slot].setdefault(fact.said, fact)
        self.facts = {
            slot: list(own.values())
            for slot, own in by_slot.items()
            if len({fact.value for fact in own.values()}) > 1
        }

    def parse(self, text: str, source: str) -> Fact | None:
        if len(text) > _LONGEST_FACT:
            return None
        said = re.sub(r"^i ?'? ?m\b", "i am", normalise(text, self._language).rstrip(".!。！ "))
        if said.startswith(("you", "你")):  # as a system prompt has it
            said = self.wording.turn(said)
        if self.wording.is_reserved(said):
            return None
        for name, pattern in self._patterns:
            if found := pattern.fullmatch(said):
                slot, relation = (
                    (name, found.groupdict().get("thing", "")),
                    self.wording.relations[name],
                )
                value = relation.said_as.get(found["v"], found["v"])
                is_attribute = said.startswith(("gender: ", "area: "))
                said = self.say(relation.tell[0], slot, value) if is_attribute else said
                return Fact(slot, value, text, said, source)
        return None

    def rival(self, fact: Fact, chance: Random, *others: Fact) -> Fact | None:
        """One whose value is a rival of the others' too."""
        facts = self.facts[fact.slot]
        drawn = chance.sample(facts, min(len(facts), 10))
        return next((f for f in drawn if all(self._differ(f, o) for o in (fact, *others))), None)

    def say(self, template: str, slot: Slot, value: str = "") -> str:
        return fill_value(template, value, thing=slot[1], turned=self.wording.turn(slot[1]))

    def _differ(self, first: Fact, second: Fact) -> bool:
        own, others = (split_words(fact.value, self._language) for fact in (first, second))
        own, others = own[-1:], others[-1:]  # "a bank" and "a hotel" share a word
        return not any(
            stem(a, self._language) == stem(b, self._language)
            or (a, b) in self._compatible
            or (b, a) in self._compatible
            for a in own
            for b in others
        )

    def _stock(self, scarce: set[Slot], found: set[Slot]) -> Iterator[Fact]:
        for name, relation in self.wording.relations.items():
            for thing, values in relation.stock.items():
                slot = name, thing
                for value in values if slot in scarce or slot not in found else ():
                    said = self.say(relation.tell[0], slot, value.lower())
                    yield Fact(
                        slot, value.lower(), fill(self.wording.answer[0], fact=said), said, ""
                    )
