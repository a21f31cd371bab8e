"""Our own JSON: `turns` that point into `profiles`, and an optional `id`."""

from typing import Any

import msgspec

from ...records import Profile
from .cleaning import GivenProfile, clean_profile, collapse_spaces
from .entry import Identified, Script, make_id


class _Turn(msgspec.Struct):
    speaker: int
    text: str


class _Record(msgspec.Struct):
    turns: list[_Turn]
    profiles: list[GivenProfile] | None = None
    id: Any = None


_decode = msgspec.json.Decoder(_Record, strict=False).decode  # a speaker may be "0"


def parse(content: bytes) -> Identified:
    record = _decode(content)
    profiles = list(map(clean_profile, record.profiles or ())) or [Profile(), Profile()]
    for turn in record.turns:
        if not 0 <= turn.speaker < len(profiles):
            raise ValueError(
                f"speaker {turn.speaker} has no entry in `profiles`, which counts from 0"
            )
    utterances = [(turn.speaker, collapse_spaces(turn.text)) for turn in record.turns]
    return make_id(content, record.id), Script(profiles, utterances)
