"""Synthetic-Persona-Chat: a table row has two personas and a whole conversation."""

import re
from collections import Counter
from collections.abc import Mapping

from ...records import Profile
from .cleaning import clean_items, collapse_spaces
from .entry import Identified, Script
from .sheets import Layout

LAYOUT = Layout(
    "synthetic_persona_chat",
    {
        "first": ("user 1 personas",),
        "second": ("user 2 personas",),
        "conversation": ("Best Generated Conversation",),
    },
    required=("first", "second", "conversation"),
)

_TURN = re.compile(r"^ *(\**) *User ?([12]) ?[:：]\1?(.*)", re.IGNORECASE | re.MULTILINE)


def read_cells(cells: Mapping[str, str]) -> Identified:
    personas = (cells[column].split("\n") for column in ("first", "second"))
    profiles = [Profile(sentences=clean_items(persona)) for persona in personas]
    # Lines without a speaker are stage directions. A speaker may be set in *stars*.
    turns = _TURN.findall(cells["conversation"])
    utterances = [(int(user) - 1, collapse_spaces(text)) for _, user, text in turns]
    lines = sum(bool(line.strip()) for line in cells["conversation"].split("\n"))
    ignored = Counter(["line without a speaker"] * (lines - len(turns)))
    return Script(profiles, utterances, ignored=ignored).identified()
