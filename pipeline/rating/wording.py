"""The words on a sheet: the rubric, and dialogues as raters see them.

Every line of corpus text stands behind a speaker or a bullet. So no cell starts with it, and none
is read as a formula, number or date, even when the sheet is saved as CSV and opened again.
"""

from dataclasses import dataclass
from importlib.resources import files

import msgspec
from ruamel.yaml import YAML

from ..errors import printable
from ..records import Exchange, Language, Profile

_CELL_CHARACTERS = 16_000  # Excel holds 32,767 UTF-16 units, and an emoji takes two


@dataclass(frozen=True)
class Rubric:
    question: str
    meanings: tuple[str, ...]


@dataclass(frozen=True)
class Wording:
    user: str
    robot: str
    instructions: tuple[str, ...]
    criteria: dict[str, Rubric]

    def reply(self, text: str) -> str:
        return _cell([self.robot + text])

    def context(self, exchange: Exchange) -> dict[str, str]:
        """The last turn has its own cell, since Excel clips the bottom of a very tall row."""
        turns = [
            (self.robot if turn.speaker == exchange.reply.speaker else self.user) + turn.text
            for turn in exchange.history
        ]
        return {
            "user_profile": _profile(exchange.user),
            "robot_profile": _profile(exchange.robot),
            "history": _cell(turns[:-1]),
            "last_turn": _cell(turns[-1:]),
        }


def wording_in(language: Language) -> Wording:
    text = files(__package__).joinpath("rubric.yaml").read_text("utf-8")
    return msgspec.convert(YAML(typ="safe").load(text)[language], Wording)


def _profile(profile: Profile) -> str:
    return _cell([f"• {fact}" for fact in profile.facts()])


def _cell(lines: list[str]) -> str:
    text = "\n".join(printable(" ".join(line.split())) for line in lines)
    if len(text) <= _CELL_CHARACTERS:
        return text
    return f"{text[: _CELL_CHARACTERS // 2]} […] {text[-_CELL_CHARACTERS // 2 :]}"
