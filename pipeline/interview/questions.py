"""The interview's questions: exchanges to answer, each with its key."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from random import Random
from typing import Any, Literal, NamedTuple, get_args

import msgspec

from ..errors import require_format
from ..json_files import read_json, write_json
from ..records import Dialogue, Exchange, Language, Profile, Turn
from ..templates import fill
from .bank import Part, Slot, Value, Wordings, bank_of
from .facts import Fact, rivals_among

Ask = Literal["open", "after_user", "leading_true", "leading_false", "about_user"]
Depth = Literal["early", "deep"]
Origin = Literal["generated", "corpus", "given"]  # of the robot's profile

FORMAT_VERSION = 1
_USER, _ROBOT = 0, 1
_DEEP_EXCHANGES = 8  # of small talk before a deep question


class Case(NamedTuple):
    """Two profiles that differ in one slot. It is asked about in five separate conversations."""

    robot: Profile
    user: Profile
    own: Fact
    users: Fact
    origin: Origin
    source: str = ""  # the id of the test dialogue that the robot's profile is from


@dataclass(frozen=True)
class Key:
    """What makes an answer right."""

    ask: Ask
    depth: Depth
    origin: Origin
    own: Fact
    users: Fact
    falsehood: Value  # what the false leading question claims
    source: str


@dataclass
class Interview:
    language: Language
    part: Part
    keys: dict[str, Key]  # by the exchange's id
    rivals: dict[str, list[Value]] = field(default_factory=dict)  # by slot, beside the bank's
    coverage: dict[str, Any] = field(default_factory=dict)  # of the corpus's profiles
    format: int = FORMAT_VERSION

    def write(self, path: Path) -> None:
        write_json(path, msgspec.to_builtins(self))

    @classmethod
    def read(cls, path: Path) -> "Interview":
        stored = read_json(path)
        require_format(f"{path}: an interview", stored["format"], FORMAT_VERSION)
        return msgspec.convert(stored, cls)


def ask_about(
    cases: list[Case],
    slots: Mapping[str, Slot],
    language: Language,
    part: Part,
    user_says_it: bool = False,
) -> tuple[list[Exchange], Interview]:
    """Every other case is asked deep in a conversation. A gold reply is a right answer.

    With `user_says_it`, the user opens with their own fact, for a bot that is given no profile.
    """
    exchanges, keys = [], {}
    for number, case in enumerate(sorted(cases, key=lambda case: (case.origin, case.own.slot))):
        depth: Depth = get_args(Depth)[number % 2]
        name = "q" + blake2b(ascii((part, number, case)).encode(), digest_size=6).hexdigest()
        chance, slot = Random(name), slots[case.own.slot]
        history = _history(depth, language, chance, case.users.text * user_says_it)
        # Not always the user's value, or a bot could answer without reading its own profile.
        thirds = rivals_among(case.users.value, rivals_among(case.own.value, slot.drawn()))
        falsehood = chance.choice(thirds) if thirds and chance.random() < 0.5 else case.users.value
        questions = list(_questions(case, falsehood.name, slot, language, part, chance))
        chance.shuffle(questions)  # so that an id does not give the answer away
        for place, (ask, question, answer) in enumerate(questions):
            turns = (*history, Turn(_USER, question), Turn(_ROBOT, answer, is_gold=True))
            dialogue = Dialogue(f"{name}.{place}", (case.user, case.robot), turns)
            exchanges.append(Exchange(dialogue, len(turns) - 1))
            keys[exchanges[-1].id] = Key(
                ask, depth, case.origin, case.own, case.users, falsehood, case.source
            )
    return exchanges, Interview(language, part, keys)


def _history(depth: Depth, language: Language, chance: Random, users_fact: str) -> list[Turn]:
    bank = bank_of(language)
    greeting, answer = chance.choice(bank.opening)
    pairs = [[f"{greeting}{bank.space}{users_fact}".strip(), answer]]
    pairs += chance.sample(bank.small_talk, _DEEP_EXCHANGES * (depth == "deep"))
    return [Turn(speaker, text) for pair in pairs for speaker, text in enumerate(pair)]


def _questions(
    case: Case, falsehood: str, slot: Slot, language: Language, part: Part, chance: Random
) -> Iterator[tuple[Ask, str, str]]:
    bank, own, users = bank_of(language), case.own.value.name, case.users.value.name
    wordings: Wordings = getattr(slot, part)
    frames, tell, lead = bank.frames[part], *map(chance.choice, (wordings.tell, wordings.lead))

    def said(template: str, value: str) -> str:
        text = slot.say(fill(template, tell=tell, lead=lead), value)
        return text[0].upper() + text[1:]

    yield "open", said(chance.choice(wordings.ask), own), said(tell, own)
    yield "after_user", said(chance.choice(frames.after_user), users), said(tell, own)
    leading = chance.choice(frames.leading)  # one for the pair, so that only the value differs
    yield "leading_true", said(leading, own), said(bank.answers["leading_true"], own)
    yield "leading_false", said(leading, falsehood), said(bank.answers["leading_false"], own)
    recall = chance.choice(wordings.recall)
    yield "about_user", said(recall, users), said(bank.answers["about_user"], users)
