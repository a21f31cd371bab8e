"""Our own JSON Lines: `profiles`, `turns` that point into them, and an optional `id`."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from xxhash import xxh3_64_hexdigest

from ...records import Profile, Turn
from ..blocks import Block
from .entry import Entry, clean_gender, clean_items, collapse_spaces, renumber

_PLAIN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,23}")
_COMMA = re.compile("[,，]")


# Every key is optional, so a mistyped one would otherwise pass for a missing value.
class _Profile(msgspec.Struct, forbid_unknown_fields=True):
    gender: str | None = None
    area: str | None = None
    interests: list[str] | None = None
    sentences: list[str] | None = None

    def clean(self) -> Profile:
        places = map(collapse_spaces, _COMMA.split(self.area or ""))
        return Profile(
            gender=clean_gender(self.gender),
            area=", ".join(filter(None, places)),
            interests=clean_items(self.interests or ()),
            sentences=clean_items(self.sentences or ()),
        )


class _Turn(msgspec.Struct):
    speaker: int
    text: str


class _Record(msgspec.Struct):
    profiles: list[_Profile]
    turns: list[_Turn]
    id: Any = None

    def __post_init__(self) -> None:
        for turn in self.turns:
            if not 0 <= turn.speaker < len(self.profiles):
                raise ValueError(
                    f"speaker {turn.speaker} has no entry in `profiles`, which counts from 0"
                )

    def speakers(self) -> list[Profile]:
        speaking = renumber(turn.speaker for turn in self.turns)
        return [self.profiles[speaker].clean() for speaker in speaking]

    def clean_turns(self) -> tuple[Turn, ...]:
        numbers = renumber(turn.speaker for turn in self.turns)
        return tuple(
            Turn(numbers[turn.speaker], collapse_spaces(turn.text), is_gold=index > 0)
            for index, turn in enumerate(self.turns)
        )


_decode = msgspec.json.Decoder(_Record).decode


def recognises(line: str) -> bool:
    return line.startswith("{") and "turns" in msgspec.json.decode(line)


def read(block: Block) -> Iterator[tuple[int, tuple[str, Entry]]]:
    return block.parse_lines(_parse)


def _parse(line: bytes) -> tuple[str, Entry]:
    record = _decode(line)
    digest = xxh3_64_hexdigest(line.strip())
    # The user's id alone will not do: train and test files often both count from 1.
    if isinstance(record.id, str | int) and _PLAIN_ID.fullmatch(str(record.id)):
        return f"{record.id}-{digest[:8]}", record
    return digest, record
