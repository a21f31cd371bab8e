"""Character cards, versions 2 and 3, as role-play front ends export them."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

_CHARACTER = re.compile(r"\{\{char\}\}|<bot>|<char>", re.IGNORECASE)
_USER = re.compile(r"\{\{user\}\}|<user>", re.IGNORECASE)
# What else a front end would put into the model's prompt.
_UNUSED = (
    *("scenario", "first_mes", "alternate_greetings", "mes_example", "character_book"),
    *("system_prompt", "post_history_instructions"),
)


class _Character(msgspec.Struct):
    name: str
    nickname: str | None = None
    description: str | None = None
    personality: str | None = None


class _Card(msgspec.Struct):
    data: _Character


def is_card(given: object) -> bool:
    return isinstance(given, Mapping) and str(given.get("spec")).startswith("chara_card")


def describe_character(card: Mapping[str, Any]) -> str:
    character = msgspec.convert(card, _Card).data
    text = f"{character.description or ''}\n{character.personality or ''}"
    if not text.strip():
        raise ValueError("the character card has no description and no personality")
    named = _CHARACTER.sub(lambda _: character.nickname or character.name, text)
    return _USER.sub("the user", named)


def unused_fields(card: Mapping[str, Any]) -> list[str]:
    data = card.get("data")
    return [field for field in _UNUSED if isinstance(data, Mapping) and data.get(field)]
