"""Chat records: `messages` with a `role` and `content`, and optional `profiles` by role."""

from typing import Any

import msgspec

from .cleaning import GivenProfile, clean_profile, collapse_spaces
from .entry import Identified, Script

_USUAL_ROLES = ("user", "assistant")
_UNSPOKEN_ROLES = ("system", "developer", "tool", "function")


class _Part(msgspec.Struct):
    text: str | None = None  # an image has none


class _Message(msgspec.Struct):
    role: str
    content: str | list[_Part] | None = None
    tool_calls: Any = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return collapse_spaces(" ".join(part.text or "" for part in self.content))
        return collapse_spaces(self.content or "")


class _Record(msgspec.Struct):
    messages: list[_Message]
    profiles: dict[str, GivenProfile] | tuple[GivenProfile, GivenProfile] | None = None
    id: Any = None


_decode = msgspec.json.Decoder(_Record).decode


def parse(content: bytes) -> Identified:
    record = _decode(content)
    said = [(_fold(m.role), m.text) for m in record.messages if m.text or not m.tool_calls]
    said = [(role, text) for role, text in said if role not in _UNSPOKEN_ROLES]
    speaking = dict.fromkeys(role for role, _ in said)
    usual = [role for role in _USUAL_ROLES if role in speaking]
    numbers = {role: number for number, role in enumerate(dict.fromkeys([*usual, *speaking]))}

    if isinstance(record.profiles, tuple):
        roles = _USUAL_ROLES if len(usual) == len(numbers) else numbers
        given = dict(zip(roles, record.profiles, strict=False))
    else:
        given = {_fold(role): profile for role, profile in (record.profiles or {}).items()}
    for role, profile in given.items():
        if profile and role not in numbers and role not in _USUAL_ROLES:
            raise ValueError(f"`profiles` names {role[:40]!r}, which is the role of no message")

    return Script(
        [clean_profile(given.get(role)) for role in numbers],
        [(numbers[role], text) for role, text in said],
        gold_speakers=[numbers["assistant"]] if "assistant" in numbers else None,
    ).identified(record.id)


def _fold(role: str) -> str:
    return role.strip().casefold()
