"""A table of one utterance a row, with profiles in further columns or in a second table."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...records import Profile
from ..limits import MAX_RECORD_BYTES, TOO_LONG
from ..settings import PROFILE_FIELDS
from .cleaning import Attributes, clean_profile, collapse_spaces
from .entry import Record, Script
from .sheets import Layout, Row, Sheet, open_sheet

Profiles = dict[tuple[str, str], Profile]  # by dialogue (empty for all of them) and speaker

_BLANK = ("", "na", "n/a", "#n/a", "nan", "null", "none")  # how exports write a missing fact
_HEADERS = {
    "dialogue": ("dialogue_id", "dialog_id", "conversation_id", "conv_id", "dialogue", "dialog"),
    "speaker": ("speaker", "speaker_id", "role"),
    "text": ("text", "utterance", "message", "content"),
    "order": ("turn", "turn_id", "turn_index", "utterance_idx"),
    "gender": ("gender", "sex"),
    "area": ("area", "location", "loc"),
    "interests": ("interests", "tags", "tag"),
    "sentences": ("sentences", "persona"),
}


def layout(columns: Mapping[str, str], has_profile_table: bool) -> Layout:
    """A column that the user has named must be there, unless the second table may hold it."""
    named = [c for c in columns if not (has_profile_table and c in PROFILE_FIELDS)]
    required = list(dict.fromkeys(["dialogue", "speaker", "text", *named]))
    return Layout("table", _headers(columns), required)


def _headers(columns: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    named = {column: (header,) for column, header in columns.items()}
    return named | {column: usual for column, usual in _HEADERS.items() if column not in named}


def read_profiles(path: Path, columns: Mapping[str, str]) -> Profiles:
    headers = _headers(columns)
    headers["speaker"] += (*_HEADERS["speaker"], "id", "name")
    wanted = Layout("profiles", headers, ["speaker"], one_of=PROFILE_FIELDS)
    sheet = open_sheet(path, [wanted], "not a table of profiles")
    profiles: Profiles = {}
    for row in sheet.rows:
        try:
            key = row.cells.get("dialogue", ""), _speaker(row)
            profiles[key] = _merged(profiles.get(key, Profile()), row)
        except ValueError as error:
            raise InputError(f"{sheet.place} {row.number}: {error}") from None
    return profiles


def read(sheet: Sheet, profiles: Profiles, limit: int | None) -> Iterator[Record]:
    """A dialogue's rows may lie anywhere, so all are read first, or those of `limit` dialogues."""
    dialogues: dict[str | int, list[Row]] = {}
    for row in sheet.rows:
        key = row.cells["dialogue"] or row.number  # a row without an id is a broken record
        if key not in dialogues and len(dialogues) == limit:
            break
        dialogues.setdefault(key, []).append(row)
    for key in list(dialogues):
        yield _assemble(sheet, dialogues.pop(key), profiles)


def _assemble(sheet: Sheet, rows: list[Row], known: Profiles) -> Record:
    dialogue = rows[0].cells["dialogue"]
    profiles: dict[str, Profile] = {}
    said, size = [], 0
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
            said.append((_position(row), speaker, collapse_spaces(row.cells["text"])))
        except ValueError as error:
            return rows[0].number, sheet.broken(row, str(error))[1]
    said.sort(key=lambda utterance: utterance[0])
    speakers = dict.fromkeys(speaker for _, speaker, _ in said)
    numbers = {speaker: number for number, speaker in enumerate(speakers)}
    utterances = [(numbers[speaker], text) for _, speaker, text in said]
    script = Script([profiles[speaker] for speaker in speakers], utterances)
    return rows[0].number, script.identified(dialogue)


def _speaker(row: Row) -> str:
    if row.fault or not row.cells["speaker"]:
        raise ValueError(row.fault or "the speaker is empty")
    return collapse_spaces(row.cells["speaker"]).casefold()


def _position(row: Row) -> float:
    cell = row.cells.get("order", "0")
    try:
        position = float(cell)
    except ValueError:
        position = math.nan
    if math.isnan(position):
        raise ValueError(f"the turn's position {cell[:40]!r} is not a number")
    return position


def _merged(profile: Profile, row: Row) -> Profile:
    """A fact may stand in any or all of its speaker's rows, but they must agree."""
    cells = {
        f: cell for f in PROFILE_FIELDS if (cell := row.cells.get(f, "")).lower() not in _BLANK
    }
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
