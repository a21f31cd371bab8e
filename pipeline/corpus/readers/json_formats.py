"""Which format a JSON record is in."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from ..blocks import PARSE_ERRORS
from . import dulemon, messages, native, personal_dialog, transfertransfo, utterance_list
from .entry import Parse

Numbered = Iterable[tuple[int, bytes]]

RECORDS_TO_RECOGNISE = 20  # the first one may be broken
UNKNOWN_JSON = (
    "unknown format; a record needs a list under `messages`, `conversations`, `turns`, `dialog`, "
    "`personality` or `bot_persona`, or a `prompt` and its `completion`"
)


@dataclass(frozen=True)
class RecordFormat:
    name: str
    parse: Parse
    join: Callable[[Numbered], Iterator[tuple[int, bytes]]] | None = None  # rows into records


_MESSAGES = RecordFormat("messages", messages.parse)
_TRANSFERTRANSFO = RecordFormat("transfertransfo", transfertransfo.parse)
# By the keys under which a record holds lists.
_FORMATS = {
    ("dialog",): RecordFormat("personal_dialog", personal_dialog.parse),
    ("turns",): RecordFormat("bipersona", native.parse),
    ("personality", "history", "candidates"): RecordFormat(
        "transfertransfo", transfertransfo.parse, transfertransfo.join_rows
    ),
    ("messages",): _MESSAGES,
    ("personality",): _TRANSFERTRANSFO,
    ("bot_persona",): RecordFormat("dulemon", dulemon.parse),
}


def json_format(records: Iterable[bytes]) -> RecordFormat | None:
    for content in records:
        with suppress(*PARSE_ERRORS):
            if found := _format_of(msgspec.json.decode(content)):
                return found
    return None


def _format_of(record: Any) -> RecordFormat | None:
    if isinstance(record, list) and record and all(isinstance(text, str) for text in record):
        return RecordFormat("utterance_list", utterance_list.parse)
    for keys, found in _FORMATS.items() if isinstance(record, dict) else ():
        if all(isinstance(record.get(key), list) for key in keys):
            # A character's traits may stand beside the messages of a chat with it.
            return _MESSAGES if found is _TRANSFERTRANSFO and messages.recognises(record) else found
    return _MESSAGES if messages.recognises(record) else None
