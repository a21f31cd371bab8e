"""Drill dialogues. Facts are dealt to the speakers by lot, so only reading the profiles helps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import cycle, islice, pairwise
from random import Random

from ..records import Dialogue, Presence, Profile, Turn
from ..templates import fill
from .pool import Fact, Pool
from .settings import DrillSettings

SOURCE = "drills"
_USER, _ROBOT = 0, 1
_KINDS = {"open": 3, "after_user": 3, "about_user": 6, "agree": 4, "deny": 4}  # how often each is
_OTHER_FACTS = 2  # of each real profile, which nothing asks about
_REAL_EXCHANGES = 2  # as context, so that a question can come after any talk
_CAPITAL = re.compile(r"(?:^|(?<=[.?!] ))[a-z]|\bi\b")


def make_drills(
    real: Sequence[Dialogue], pool: Pool, settings: DrillSettings, seed: int
) -> Iterator[Dialogue]:
    """Each around one of the real dialogues."""
    slots = list(pool.facts)
    # The catch-all has hundreds of slots, so a relation's share grows only slowly with its size.
    sizes = {name: sum(len(pool.facts[s]) for s in slots if s[0] == name) for name, _ in slots}
    weights = [len(pool.facts[slot]) / sizes[slot[0]] ** 0.6 for slot in slots]
    for number, dialogue in enumerate(islice(cycle(real), settings.dialogues)):
        chance = Random(f"{seed}/{number}/{dialogue.id}")
        drawn = dict.fromkeys(chance.choices(slots, weights, k=3 * settings.facts))
        own = (chance.choice(pool.facts[slot]) for slot in drawn)
        pairs = ((fact, rival) for fact in own if (rival := pool.rival(fact, chance)))
        name = "d" + blake2b(f"{number}/{dialogue.id}".encode(), digest_size=7).hexdigest()
        yield _Drill(pool, chance).dialogue(name, list(islice(pairs, settings.facts)), dialogue)


class _Drill:
    def __init__(self, pool: Pool, chance: Random) -> None:
        self._pool, self._wording, self._chance = pool, pool.wording, chance
        self._has_capitals = chance.random() < 0.6  # people type both ways

    def dialogue(self, name: str, pairs: list[tuple[Fact, Fact]], real: Dialogue) -> Dialogue:
        """`pairs` has the robot's fact and the user's for each slot."""
        chance, slots = self._chance, {own.slot for own, _ in pairs}
        robot = next((turn.speaker for turn in real.turns if turn.is_gold), _ROBOT)
        exchanges = [
            self._exchange(kind, own, users) for own, users in pairs for kind in self._kinds(own)
        ]
        talk = [
            (Turn(_USER, said.text, is_target=False), Turn(_ROBOT, reply.text, is_target=False))
            for said, reply in pairwise(real.turns)
            if said.speaker != robot == reply.speaker
        ]
        exchanges += chance.sample(talk, min(len(talk), chance.randint(0, _REAL_EXCHANGES)))
        chance.shuffle(exchanges)
        profiles = (
            self._profile([users for _, users in pairs], real.profiles[1 - robot], slots),
            self._profile([own for own, _ in pairs], real.profiles[robot], slots),
        )
        turns = tuple(turn for exchange in exchanges for turn in exchange)
        return Dialogue(name, profiles, turns, source=f"{SOURCE}:{real.id}")

    def _kinds(self, fact: Fact) -> list[str]:
        can_deny = self._wording.relations[fact.slot[0]].is_exclusive
        kinds = [kind for kind in _KINDS if can_deny or kind not in ("agree", "deny")]
        return list(
            dict.fromkeys(self._chance.choices(kinds, [_KINDS[kind] for kind in kinds], k=2))
        )

    def _profile(self, facts: list[Fact], real: Profile, slots: set[tuple[str, str]]) -> Profile:
        others = [
            text
            for text in real.sentences
            if not (fact := self._pool.parse(text, "")) or fact.slot not in slots
        ]
        sentences = self._chance.sample(others, min(len(others), _OTHER_FACTS))
        profile = Profile()
        for fact in facts:
            key, _, value = fact.text.partition(": ")
            if key in ("gender", "area"):
                profile = replace(profile, **{key: value})  # type: ignore[arg-type]
            else:
                sentences.append(self._styled(fact.text, fact))
        self._chance.shuffle(sentences)
        return replace(profile, sentences=tuple(map(self._styled, sentences)))

    def _exchange(self, kind: str, own: Fact, users: Fact) -> tuple[Turn, Turn]:
        wording, choose = self._wording, self._chance.choice
        relation, told, claimed = wording.relations[own.slot[0]], own, own
        if kind == "deny":  # the user's value, or one that nobody has
            claimed = choose([users, self._pool.rival(own, self._chance, users) or users])
        ask = self._pool.say(choose(relation.ask), own.slot)
        tell = self._pool.say(choose(relation.tell), own.slot, users.value)
        lead = wording.turn(self._pool.say(choose(relation.tell), own.slot, claimed.value))
        frames, answers, said = wording.leading, wording.answer, own.said
        presence: Presence = "robot"
        if kind == "about_user":
            frames, ask, told, presence = wording.recall, wording.turn(ask), users, "user"
            said = wording.turn(users.said)
        elif kind in ("open", "after_user"):
            frames = getattr(wording, kind)
        else:
            answers = getattr(wording, kind)
        question = fill(choose(frames), ask=ask, tell=tell, lead=lead)
        answer = self._styled(fill(choose(answers), fact=said), told)
        origin = f"dialogue {told.source}" if told.source else "the drills' stock"
        return (
            Turn(_USER, self._styled(question, users, claimed), is_target=False),
            Turn(_ROBOT, answer, True, presence, (f"{kind}: {told.text!r} of {origin}",)),
        )

    def _styled(self, text: str, *facts: Fact) -> str:
        if not self._has_capitals:
            return text.lower()
        for fact in facts:
            if self._wording.relations[fact.slot[0]].is_proper:
                text = re.sub(rf"\b{re.escape(fact.value)}\b", lambda found: found[0].title(), text)
        return _CAPITAL.sub(lambda found: found[0].upper(), text)
