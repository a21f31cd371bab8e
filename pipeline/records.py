"""The records that every part of the pipeline speaks in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, get_args

Language = Literal["en", "zh"]

# Whose profile a reply mentions. The robot says the reply; the user is the other speaker.
Presence = Literal["user", "robot", "none"]
PRESENCES: tuple[Presence, ...] = get_args(Presence)

Verdict = Literal["entailed", "neutral", "contradicted"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
PairLabel = Literal[Verdict, "consistent"]  # the last: entailed or neutral, and unknown which


@dataclass(frozen=True, slots=True)
class Profile:
    """Attributes, free sentences, or both. An empty value is a missing one."""

    gender: str = ""  # "male" or "female"
    area: str = ""  # widest place first: "Ontario, Toronto"
    interests: tuple[str, ...] = ()
    sentences: tuple[str, ...] = ()

    @property
    def places(self) -> tuple[str, ...]:
        return tuple(place.strip() for place in self.area.split(",") if place.strip())

    def facts(self) -> list[str]:
        """The profile as models read it, one attribute or sentence at a time."""
        attributes = [("gender", self.gender), ("area", self.area)]
        attributes += [("interest", interest) for interest in self.interests]
        return [f"{key}: {value}" for key, value in attributes if value] + list(self.sentences)

    @property
    def text(self) -> str:
        return " ".join(self.facts())


@dataclass(frozen=True, slots=True)
class Turn:
    speaker: int  # 0 or 1: an index into the dialogue's profiles
    text: str
    is_gold: bool = False  # a reply that the corpus offers for scoring; never the opening turn
    presence: Presence | None = None  # None until labelled
    evidence: tuple[str, ...] = ()  # why the turn has that presence
    is_target: bool = True  # if not, it is context only: never learnt and never gold


@dataclass(frozen=True, slots=True)
class Dialogue:
    id: str
    profiles: tuple[Profile, Profile]
    turns: tuple[Turn, ...]
    source: str = ""  # the name of the file that it came from
    line: int = 0  # where it starts there, from 1
    person: str = ""  # the record's `user_id`, if it has one

    def targets(self) -> list[int]:
        """The turns that a model may learn to say."""
        return [turn for turn in range(1, len(self.turns)) if self.turns[turn].is_target]

    def exchanges(self) -> list["Exchange"]:
        """Every turn but the first, whoever says it."""
        return [Exchange(self, turn) for turn in range(1, len(self.turns))]


Dialogues = Callable[[], Iterable[Dialogue]]  # called once for each pass, so that it can stream


def texts_of(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    for dialogue in dialogues:
        yield from (profile.text for profile in dialogue.profiles)
        yield from (turn.text for turn in dialogue.turns)


@dataclass(frozen=True, slots=True)
class Exchange:
    """One turn of a dialogue seen as a reply, with all that its speaker could know."""

    dialogue: Dialogue
    turn: int

    @property
    def id(self) -> str:
        return f"{self.dialogue.id}:{self.turn}"

    @property
    def reply(self) -> Turn:
        return self.dialogue.turns[self.turn]

    @property
    def history(self) -> tuple[Turn, ...]:
        return self.dialogue.turns[: self.turn]

    @property
    def robot(self) -> Profile:
        return self.dialogue.profiles[self.reply.speaker]

    @property
    def user(self) -> Profile:
        return self.dialogue.profiles[1 - self.reply.speaker]


@dataclass(frozen=True, slots=True)
class JudgedPair:
    """What the consistency judge learns from."""

    reply: str
    fact: str  # one entry of `Profile.facts`, or an earlier turn of the same speaker
    verdict: PairLabel


@dataclass(frozen=True, slots=True)
class CorpusPair(JudgedPair):
    """A pair that is made from the train split."""

    exchange: str


@dataclass(frozen=True, slots=True)
class JudgedChat:
    """A reply, and whether people found that it contradicts its speaker's earlier turns."""

    reply: str
    earlier: tuple[str, ...]
    is_contradiction: bool


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    log_prob: float  # with no diversity or length penalty; with that of its presence, if any
    length: int  # in tokens, with the end token if it was reached
    relevance: float | None = None  # log P_rel(Y, Z) of eq. 32; None until scored
    presence: Presence | None = None  # that a branched generator wrote it under
    signals: dict[str, float] = field(default_factory=dict)  # what else a rule can weigh
    is_cut: bool = False  # it reached the limit of tokens before its end token


@dataclass(frozen=True, slots=True)
class Generation:
    """What a generator made of one exchange."""

    exchange: str
    candidates: tuple[Candidate, ...]
    gold_log_prob: float | None  # None from a bot that gives only text
    gold_length: int | None  # in tokens
    presence_weights: tuple[float, ...] = ()  # alpha, beta, gamma; empty if it has none

    @classmethod
    def of_text(cls, exchange: str, text: str, is_cut: bool = False) -> "Generation":
        return cls(exchange, (Candidate(text, 0.0, 1, is_cut=is_cut),), None, None)

    def reply(self, chosen: Candidate) -> "Reply":
        gold = self.gold_log_prob, self.gold_length
        return Reply(self.exchange, chosen.text, *gold, is_cut=chosen.is_cut)


@dataclass(frozen=True, slots=True)
class Likelihood:
    """How well a generator predicts one gold reply."""

    exchange: str
    log_prob: float
    length: int
    swapped_log_prob: float | None = None  # with a stranger as the user; for replies about the user


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the judge holds a reply against."""

    kind: Literal["fact", "turn"]
    index: int  # into the robot's `Profile.facts`, or into the dialogue's turns
    text: str


@dataclass(frozen=True, slots=True)
class Reply:
    """A system's answer to one exchange, and what the classifiers make of it."""

    exchange: str
    text: str
    gold_log_prob: float | None = None  # None for the humans, and for a bot that gives only text
    gold_length: int | None = None
    mention: float | None = None  # P(user) + P(robot); None until measured
    entailment: float | None = None  # the strongest of any fact of the robot's profile
    contradiction: float | None = None  # of any such fact, or earlier turn of the robot
    user_entailment: float | None = None  # of the user's facts; None if it entails the robot's
    is_cut: bool = False  # as `Candidate.is_cut`
    entails: Evidence | None = None  # the fact that has that `entailment`
    contradicts: Evidence | None = None  # the fact or turn that has that `contradiction`
