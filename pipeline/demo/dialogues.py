"""Dialogues composed of topics: a prompt, its reply, and mostly the asker's reaction."""

from collections.abc import Iterator
from itertools import accumulate
from random import Random

from ..records import Dialogue, Turn
from .speakers import Population, Speaker, Split
from .wording import Topic, Wording

_TURN_COUNTS = (4, 5, 6, 6, 7, 7, 8, 8, 8)
_OPENING_TURNS = 3  # dialogues that share this many count as copies of one conversation

# After a reply the asker mostly reacts and asks again in one turn. The chances of the other ways:
_SPEAKS_TWICE = 0.06  # the replier goes straight on to ask
_HANDS_OVER = 0.3  # the asker only reacts, and the replier asks

_ATTRIBUTE_OF_FIELD = {
    "city": "area",
    "region": "area",
    "interest": "interests",
    "other_interest": "interests",
    "category": "interests",
    "person": "gender",
    "title": "gender",
}

Opening = tuple[str, ...]


def compose_dialogues(
    wording: Wording, split: Split, rng: Random, openings: set[Opening]
) -> Iterator[Dialogue]:
    """Endless dialogues, whose openings are not yet in `openings` and are added to it."""
    population = Population(wording, rng)
    topics = wording.training_topics if split == "train" else wording.topics
    composer = _Composer(topics, wording.space, population, rng)
    for number, speakers in enumerate(population.pairs(split)):
        while True:
            turns = composer.turns(speakers)
            opening = tuple(turn.text for turn in turns[:_OPENING_TURNS])
            if opening not in openings:
                break
        openings.add(opening)
        yield Dialogue(f"{split}-{number}", (speakers[0].profile, speakers[1].profile), turns)


class _Composer:
    def __init__(
        self, topics: tuple[Topic, ...], space: str, population: Population, rng: Random
    ) -> None:
        self._topics = topics
        self._space = space
        self._population = population
        self._rng = rng
        self._subjects = [(_subjects(topic, 0), _subjects(topic, 1)) for topic in topics]
        self._cumulative_weights = {
            position: list(
                accumulate(topic.weight * (topic.position in ("any", position)) for topic in topics)
            )
            for position in ("first", "any", "last")
        }

    def turns(self, speakers: tuple[Speaker, Speaker]) -> tuple[Turn, ...]:
        rng = self._rng
        turn_count, asker = rng.choice(_TURN_COUNTS), rng.randrange(2)
        turns: list[Turn] = []
        covered: set[str] = set()
        reaction = ""
        while (room := turn_count - len(turns)) >= 2:
            position = "first" if not turns else "last" if room == 2 else "any"
            topic = self._fresh_topic(position, asker, covered)
            prompt, reply = self._exchange(topic, speakers[asker], speakers[1 - asker])
            prompt = f"{reaction}{self._space}{prompt}".lstrip()
            turns += [Turn(asker, prompt), Turn(1 - asker, reply)]
            room -= 2
            if room == 0:
                break
            reaction = rng.choice(topic.reactions).fill(rng)
            if room > 1 and rng.random() < _SPEAKS_TWICE:
                asker, reaction = 1 - asker, ""
            elif room == 1 or (room > 2 and rng.random() < _HANDS_OVER):
                turns.append(Turn(asker, reaction))
                asker, reaction = 1 - asker, ""
        return tuple(turns)

    def _fresh_topic(self, position: str, asker: int, covered: set[str]) -> Topic:
        """A topic that repeats nothing: so "my city" only comes up while that city is unnamed."""
        weights = self._cumulative_weights[position]
        while True:
            [index] = self._rng.choices(range(len(weights)), cum_weights=weights)
            if covered.isdisjoint(subjects := self._subjects[index][asker]):
                covered.update(subjects)
                return self._topics[index]

    def _exchange(self, topic: Topic, asker: Speaker, replier: Speaker) -> tuple[str, str]:
        rng = self._rng
        if topic.denials and rng.random() < 0.5:
            guess, replies = self._population.unlike(replier, asker), topic.denials
        else:
            guess, replies = replier, topic.replies
        return (
            rng.choice(topic.prompts).fill(rng, my=asker, your=replier, guess=guess),
            rng.choice(replies).fill(rng, my=replier, your=asker, denied=guess),
        )


def _subjects(topic: Topic, asker: int) -> set[str]:
    """The topic's own subject, and each attribute of either speaker that it may give away."""
    subjects = {topic.subject}
    for speaker, phrasings in ((asker, topic.prompts), (1 - asker, topic.replies + topic.denials)):
        for phrasing in phrasings:
            for slot in phrasing.slots:
                role, field = slot.split(".")
                owner = speaker if role in ("my", "denied") else 1 - speaker
                subjects.add(f"{_ATTRIBUTE_OF_FIELD[field]} of {owner}")
    return subjects
