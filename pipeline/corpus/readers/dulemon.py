"""DuLeMon: numbered persona lines for a user and a bot, and turns that may name the line used."""

import re

import msgspec

from ...records import Profile
from .cleaning import clean_items, join_segments
from .entry import Identified, Script

_SPEAKERS = {"usr": 0, "bot": 1}
_TURN = re.compile(r"\s*(Usr|Bot)\s*[:：]([^\t]*)", re.IGNORECASE)
_LINE_NUMBER = re.compile(r"^\s*[UB][0-9]+\s*[:：]")


class _Record(msgspec.Struct):
    conversation: list[str]
    bot_persona: list[str]
    user_said_persona: list[str]
    user_no_said_persona: list[str]


_decode = msgspec.json.Decoder(_Record).decode


def parse(content: bytes) -> Identified:
    record = _decode(content)
    utterances = []
    for turn in record.conversation:
        if not (match := _TURN.match(turn)):
            raise ValueError(f"the turn {turn[:40]!r} starts with neither `Usr:` nor `Bot:`")
        utterances.append((_SPEAKERS[match[1].casefold()], join_segments(match[2])))
    user = _profile(record.user_said_persona + record.user_no_said_persona)
    return Script((user, _profile(record.bot_persona)), utterances).identified()


def _profile(lines: list[str]) -> Profile:
    return Profile(sentences=clean_items(join_segments(_LINE_NUMBER.sub("", x)) for x in lines))
