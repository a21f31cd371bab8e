"""A table of one utterance a row, with profiles in further columns or in a second table."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...records import Profile
from ..limits import MAX_RECORD_BYTES, TOO_LONG
from ..settings import PROFILE_FIELDS
from .aliases import ASSISTANT, BLANK, CONVERSATION, PERSON, SYSTEM, TOOL, fold_name, role_of
from .cleaning import Attributes, clean_profile, clean_text
from .entry import CONTEXT_ONLY, Identified, Record, Script
from .message_text import is_refused, spoken_text
from .messages import assistant_profile
from .ordering import ORDERING_COLUMNS, sort_rows, unused_cells
from .sheets import Layout, Row, RowError, Sheet, open_sheets

Profiles = dict[tuple[str, str], Profile]  # by dialogue (empty for all of them) and speaker

_Headers = dict[str, tuple[str, ...]]

_HEADERS: _Headers = {
    "dialogue": (*CONVERSATION, "dialogue", "dialog"),
    "speaker": ("speaker", "speaker_id", "role", "sender"),
    "text": ("text", "utterance", "message", "content"),
    "gender": ("gender", "sex"),
    "area": ("area", "location", "loc"),
    "interests": ("interests", "tags", "tag"),
    "sentences": ("sentences", "persona"),
}
# Columns that only a table of utterances has.
_TURN_HEADERS: _Headers = {
    **ORDERING_COLUMNS,
    "person": PERSON,
    "weight": ("weight",),
}


def layout(columns: Mapping[str, str], has_profile_table: bool) -> Layout:
    """A column that the user has named must be there, unless the second table may hold it."""
    named = [c for c in columns if not (has_profile_table and c in PROFILE_FIELDS)]
    required = list(dict.fromkeys(["dialogue", "speaker", "text", *named]))
    return Layout("table", _headers(columns) | _unnamed(_TURN_HEADERS, columns), required)


def _headers(columns: Mapping[str, str]) -> _Headers:
    named = {column: (header,) for column, header in columns.items()}
    return named | _unnamed(_HEADERS, columns)


def _unnamed(usual: _Headers, columns: Mapping[str, str]) -> _Headers:
    return {column: headers for column, headers in usual.items() if column not in columns}


def read_profiles(
    path: Path, columns: Mapping[str, str], ignored: Counter[str]
) -> tuple[list[str], Profiles]:
    """The titles of the sheets that are not read, and the profiles."""
    headers = _headers(columns)
    headers["speaker"] += (*_HEADERS["speaker"], "id", "name")
    wanted = Layout("profiles", headers, ["speaker"], one_of=PROFILE_FIELDS)
    (sheet, *later), others = open_sheets(path, [wanted], "not a table of profiles", ignored)
    profiles: Profiles = {}
    for row in sheet.rows:
        try:
            key = row.cells.get("dialogue", ""), _speaker(row)
            profiles[key] = _merged(profiles.get(key, Profile()), row)
        except ValueError as error:
            raise InputError(f"{sheet.place} {row.number}: {error}") from None
    return others + [each.title for each in later], profiles


def read(sheet: Sheet, profiles: Profiles, limit: int | None) -> Iterator[Record]:
    dialogues = sheet.dialogues(limit)  # a row without an id is a broken record
    names = {row.cells["speaker"] for rows in dialogues.values() for row in rows}
    # Without an assistant, a `system` is a speaker, as in corpora of task-oriented dialogues.
    is_chat = ASSISTANT in map(role_of, names)
    for key in list(dialogues):
        rows = dialogues.pop(key)
        try:
            yield rows[0].number, _assemble(sheet, rows, profiles, is_chat)
        except RowError as error:
            yield rows[0].number, sheet.broken(error.row, str(error))[1]


def _assemble(sheet: Sheet, rows: list[Row], known: Profiles, is_chat: bool) -> Identified:
    profiles, ignored = _profiles(rows, known), Counter[str]()
    roles = {speaker: role_of(speaker) if is_chat else "" for speaker in profiles}
    ignored.update("tool message" for row in rows if roles[_speaker(row)] == TOOL)
    said = [row for row in rows if roles[_speaker(row)] not in (SYSTEM, TOOL)]
    said, ordering = sort_rows(said) if said else ([], ())
    ignored.update(unused_cells(sheet, said, ordering))

    speakers = list(dict.fromkeys(map(_speaker, said)))
    written = [(speakers.index(_speaker(row)), row.cells["text"]) for row in said]
    script = Script([profiles[speaker] for speaker in speakers], written)
    id_, _ = script.identified(rows[0].cells["dialogue"])

    assistants = [speaker for speaker in speakers if roles[speaker] == ASSISTANT]
    if len(assistants) == 1:
        told = [(roles[_speaker(row)], row.cells["text"]) for row in rows]
        if said[0].number > said[-1].number:  # the newest row stands first
            told.reverse()
        profiles[assistants[0]] = assistant_profile(told, profiles[assistants[0]], ignored)
    else:
        ignored.update("system message" for row in rows if roles[_speaker(row)] == SYSTEM)
    context = {index for index, row in enumerate(said) if is_refused(row.cells.get("weight"))}
    ignored.update([CONTEXT_ONLY] * len(context))
    # A column of ids may name each row's speaker, and the assistant is in every dialogue.
    people = (row.cells.get("person", "") for row in said if _speaker(row) not in assistants)
    unspoken: list[str] = []
    spoken = [(n, clean_text(spoken_text(t, roles[speakers[n]], unspoken))) for n, t in written]
    ignored.update(unspoken)
    return id_, Script(
        [profiles[speaker] for speaker in speakers],
        spoken,
        gold_speakers=list(map(speakers.index, assistants)) or None,
        own_id=rows[0].cells["dialogue"],
        person=next((person for person in people if person.lower() not in BLANK), ""),
        ignored=ignored,
        context=context,
    )


def _profiles(rows: list[Row], known: Profiles) -> dict[str, Profile]:
    """Each speaker's. Refuses a row that cannot be part of a dialogue."""
    dialogue, size = rows[0].cells["dialogue"], 0
    profiles: dict[str, Profile] = {}
    for row in rows:
        try:
            if not dialogue:
                raise ValueError("the dialogue's id is empty; every row needs one")
            size += sum(map(len, row.cells.values()))
            if size > MAX_RECORD_BYTES:
                raise ValueError(TOO_LONG)
            speaker = _speaker(row)
            if speaker not in profiles:
                profiles[speaker] = known.get(
                    (dialogue, speaker), known.get(("", speaker), Profile())
                )
            profiles[speaker] = _merged(profiles[speaker], row)
        except ValueError as error:
            raise RowError(row, str(error)) from None
    return profiles


def _speaker(row: Row) -> str:
    if row.fault or not row.cells["speaker"]:
        raise ValueError(row.fault or "the speaker is empty")
    return fold_name(row.cells["speaker"])


def _merged(profile: Profile, row: Row) -> Profile:
    """A fact may stand in any or all of its speaker's rows, but they must agree."""
    cells = {f: cell for f in PROFILE_FIELDS if (cell := row.cells.get(f, "")).lower() not in BLANK}
    given = clean_profile(Attributes(**cells))
    for field in cells:
        known, new = getattr(profile, field), getattr(given, field)
        if new and not known:
            profile = replace(profile, **{field: new})
        elif new and new != known:
            raise ValueError(
                f"the speaker {row.cells['speaker'][:40]!r} has two values for {field}"
            )
    return profile
