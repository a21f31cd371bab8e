"""Chat records: a list of messages, or a prompt and its reply, with optional `profiles`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import msgspec

from ...records import Profile
from . import aliases
from .aliases import (
    ASSISTANT,
    SYSTEM,
    TOOL,
    USER,
    fold_name,
    id_of,
    keys_of,
    other_keys,
    role_of,
)
from .cells import as_text
from .cleaning import GivenProfile, clean_profile, clean_text, split_sentences
from .entry import CONTEXT_ONLY, Identified, Script
from .message_text import Message, is_refused, read_message

_TRANSCRIPT_TURN = re.compile(r"(?:\A\s*|\n\n)(Human|Assistant):")  # Anthropic's plain text
_GivenProfiles = dict[str, GivenProfile] | tuple[GivenProfile, GivenProfile] | None


def recognises(record: Any) -> bool:
    if not isinstance(record, dict):
        return _are_messages(record)
    keys = keys_of(record, aliases.RECORD)
    reply = record.get(keys.get("reply"))
    return (
        _are_messages(record.get(keys.get("messages")))
        or _are_messages(_as_messages(reply, None))
        or (reply is not None and ("prompt" in keys or "input" in keys))
    )


def parse(content: bytes) -> Identified:
    record = msgspec.json.decode(content, type=dict[str, Any] | list[Any])
    return read_record(record if isinstance(record, dict) else {"messages": record})


def read_record(record: dict[str, Any]) -> tuple[str, Script]:
    keys = keys_of(record, aliases.RECORD)
    fields = {field: record[key] for field, key in keys.items()}
    if not (fields.keys() & {"messages", "prompt", "input", "reply"} or "messages" in record):
        raise ValueError("expected a list of `messages`, or a `prompt` and its `completion`")
    unspoken: list[str] = []
    if "reply" in fields:
        fields["reply"] = _unwrap(fields["reply"], unspoken)
    listed = take_messages(fields)
    messages = list(filter(None, (read_message(message, unspoken) for message in listed)))
    ignored = Counter(unspoken)
    said = [message for message in messages if role_of(message.name) != SYSTEM]
    roles = _cast([message.name for message in said])
    given = _given_profiles(fields.pop("profiles", None), roles)
    id_ = _identify(said, roles, given, fields.pop("id", None))

    speakers = sorted(dict.fromkeys(roles.values()), key=lambda r: (r != USER, r != ASSISTANT))
    profiles = {role: given.get(role, Profile()) for role in speakers}
    told = [(role_of(m.name) if m.name not in roles else roles[m.name], m.text) for m in messages]
    if ASSISTANT in profiles:
        profiles[ASSISTANT] = assistant_profile(told, profiles[ASSISTANT], ignored)
    else:
        ignored.update(["system message"] * (len(messages) - len(said)))

    said, unprompted = _without_mute(said, ignored)
    context = {index for index, message in enumerate(said) if not message.is_target}
    if is_refused(fields.pop("label", None)):
        context |= _last_reply(said)
    person, person_key = id_of(record, aliases.PERSON)
    conversation, conversation_key = id_of(record, aliases.CONVERSATION)
    used = [key for field, key in keys.items() if field not in fields]
    used += person_key, conversation_key
    ignored.update([CONTEXT_ONLY] * len(context) + other_keys(record, used))
    return id_, Script(
        list(profiles.values()),
        [(speakers.index(roles[message.name]), clean_text(message.text)) for message in said],
        gold_speakers=[speakers.index(ASSISTANT)] if ASSISTANT in speakers else None,
        own_id=id_of(record, aliases.RECORD["id"])[0],
        person=person,
        conversation=conversation,
        ignored=ignored,
        context=context | unprompted,
    )


def _unwrap(reply: Any, ignored: list[str]) -> Any:
    """What an API's response says, such as `choices[0].message`."""
    while isinstance(reply, dict) and not _role(reply):
        if not (key := keys_of(reply, {"inner": aliases.WRAPPERS}).get("inner")):
            break
        reply = reply[key]
        if key in aliases.CHOICES and isinstance(reply, list):
            ignored += ["further choice"] * (len(reply) - 1)
            reply = reply[0]
    return reply


def _without_mute(said: Sequence[Message], ignored: Counter[str]) -> tuple[list[Message], set[int]]:
    """The messages with text, and the indexes of those that answer only a picture or the like."""
    spoken: list[Message] = []
    unprompted = set()
    shown_by = None
    for message in said:
        if message.is_mute:
            ignored["turn without text"] += 1
            if not spoken or spoken[-1].name != message.name:
                shown_by = message.name
            continue
        if shown_by in (None, message.name):
            shown_by = None
        else:
            ignored["reply to a turn without text"] += 1
            unprompted.add(len(spoken))
        spoken.append(message)
    return spoken, unprompted


def assistant_profile(
    messages: Sequence[tuple[str, str]], given: Profile, ignored: Counter[str]
) -> Profile:
    """Unless one is given, the system's text in these messages, each a role and a text."""
    system = [(at, text) for at, (role, text) in enumerate(messages) if role == SYSTEM]
    # What the system says later was not known when the first reply was written.
    first_reply = next(at for at, (role, _) in enumerate(messages) if role == ASSISTANT)
    used = [text for at, text in system if at < first_reply] or [text for _, text in system[:1]]
    if given != Profile():
        used = []
    ignored.update(["system message"] * (len(system) - len(used)))
    return replace(given, sentences=split_sentences("\n".join(used))) if used else given


def take_messages(fields: dict[str, Any]) -> list[Any]:
    """All of a record's messages in order. Removes the fields that they come from."""
    if "messages" in fields:
        head = msgspec.convert(fields.pop("messages"), list)
        if _role(head[-1]) not in (USER, TOOL):  # whole, so a `chosen` beside it is a copy
            return _with_system(fields, head)
    else:
        history = msgspec.convert(fields.pop("history", []), list[tuple[str, str] | dict[str, Any]])
        head = [message for step in history for message in _history_step(step)]
        asked = [fields.pop(field) for field in ("prompt", "input") if field in fields]
        if all(isinstance(part, str) for part in asked):
            asked = ["\n".join(asked)]
        head += [message for part in asked for message in _as_messages(part, USER)]
    tail = _as_messages(fields.pop("reply", None), ASSISTANT)
    if USER in map(_role, tail) and _role(tail[0]) != ASSISTANT:  # it repeats the prompt
        head = [message for message in head if _role(message) == SYSTEM and message not in tail]
    return _with_system(fields, head + tail)


def _with_system(fields: dict[str, Any], messages: list[Any]) -> list[Any]:
    if "system" not in fields:
        return messages
    return [{"role": SYSTEM, "content": fields.pop("system")}, *messages]


def _history_step(step: tuple[str, str] | dict[str, Any]) -> list[Any]:
    if isinstance(step, dict):
        return [step]
    return [{"role": USER, "content": step[0]}, {"role": ASSISTANT, "content": step[1]}]


def _as_messages(value: Any, role: str | None) -> list[Any]:
    """A prompt or a reply: messages, one message, a transcript, or what `role` says."""
    for messages in (value, [value]):
        if _are_messages(messages):
            return messages
    if isinstance(value, str) and _TRANSCRIPT_TURN.match(value):
        parts = _TRANSCRIPT_TURN.split(value)
        turns = zip(parts[1::2], parts[2::2], strict=True)
        return [{"role": name, "content": text} for name, text in turns if text.strip()]
    return [{"role": role, "content": value}] if aliases.is_given(value) else []


def _are_messages(value: Any) -> bool:
    # Content parts have a `type` too, so there it has to be a role's name.
    return isinstance(value, list) and any(
        _role(item) in aliases.ROLES or (_role(item) and "type" not in item)
        for item in islice((i for i in value if _role(i) not in aliases.REASONING_PARTS), 1)
    )


def _role(message: Any) -> str:
    key = isinstance(message, dict) and keys_of(message, aliases.MESSAGE).get("role")
    return role_of(as_text(message[key])) if key else ""


def _cast(names: Sequence[str]) -> dict[str, str]:
    """Each speaker's role. Of two speakers, the user's partner is the assistant, and vice versa."""
    roles = {name: role_of(name) for name in names}
    if len(roles) != 2:
        return roles
    if len(set(roles.values())) == 1:  # two bots talk with each other
        return {name: name for name in roles}
    for role, partner in ((USER, ASSISTANT), (ASSISTANT, USER)):
        if role in roles.values():
            return {name: role if own == role else partner for name, own in roles.items()}
    return roles


def _given_profiles(value: Any, roles: Mapping[str, str]) -> dict[str, Profile]:
    given: Any = msgspec.convert(value, _GivenProfiles)
    if isinstance(given, tuple):
        has_usual_roles = {USER, ASSISTANT} & set(roles.values())
        given = dict(zip((USER, ASSISTANT) if has_usual_roles else roles, given, strict=False))
    profiles = {}
    for name, profile in (given or {}).items():
        role = roles.get(fold_name(name), role_of(name))
        if profile and role not in (USER, ASSISTANT, *roles.values()):
            raise ValueError(f"`profiles` names {name[:40]!r}, which is the role of no message")
        if profile:
            profiles[role] = clean_profile(profile)
    return profiles


def _last_reply(said: Sequence[Message]) -> set[int]:
    """The last speaker's closing run of messages, which is what a record's label is about."""
    others = [index for index, message in enumerate(said) if message.name != said[-1].name]
    return set(range(max(others, default=-1) + 1, len(said)))


def _identify(
    said: Sequence[Message], roles: Mapping[str, str], given: Mapping[str, Profile], own_id: object
) -> str:
    """From the turns and `profiles` as written, so that no alias moves an id off a user's list."""
    names = sorted(roles, key=lambda name: (name != USER, name != ASSISTANT))
    profiles = [given.get(roles[name], Profile()) for name in names]
    return Script(profiles, [(names.index(m.name), m.written) for m in said]).identified(own_id)[0]
