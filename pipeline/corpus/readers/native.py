"""Our own JSON: `turns` that point into `profiles`, and an optional `id`."""

from collections import Counter
from typing import Any

import msgspec

from ...records import Profile
from .aliases import CONVERSATION, PERSON, id_of, other_keys
from .cleaning import GivenProfile, clean_profile, clean_text
from .entry import CONTEXT_ONLY, Identified, Script, make_id


class _Turn(msgspec.Struct):
    speaker: int
    text: str
    is_gold: bool | None = None  # as our own tables have them
    is_target: bool | None = None


class _Record(msgspec.Struct):
    turns: list[_Turn]
    profiles: list[GivenProfile] | None = None
    id: Any = None


def parse(content: bytes) -> Identified:
    fields = msgspec.json.decode(content, type=dict[str, Any])
    record = msgspec.convert(fields, _Record, strict=False)  # a speaker may be "0"
    profiles = list(map(clean_profile, record.profiles or ())) or [Profile(), Profile()]
    for turn in record.turns:
        if not 0 <= turn.speaker < len(profiles):
            raise ValueError(
                f"speaker {turn.speaker} has no entry in `profiles`, which counts from 0"
            )
    person, person_key = id_of(fields, PERSON)
    conversation, conversation_key = id_of(fields, CONVERSATION)
    context = {index for index, turn in enumerate(record.turns) if turn.is_target is False}
    ignored = Counter(
        other_keys(fields, (*_Record.__struct_fields__, person_key, conversation_key))
    )
    ignored.update(k for turn in fields["turns"] for k in other_keys(turn, _Turn.__struct_fields__))
    ignored.update([CONTEXT_ONLY] * len(context))
    return make_id(content, record.id), Script(
        profiles,
        [(turn.speaker, clean_text(turn.text)) for turn in record.turns],
        own_id=id_of(fields, ["id"])[0],
        person=person,
        conversation=conversation,
        ignored=ignored,
        context=context,
        not_gold={index for index, turn in enumerate(record.turns) if turn.is_gold is False},
    )
