"""TransferTransfo's PersonaChat: one's own persona, and a history that grows with each reply."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, Any

import msgspec

from ...records import Profile
from ..blocks import PARSE_ERRORS
from .cleaning import clean_items, clean_text
from .entry import CANDIDATES, Identified, Script

_YOU = 1


class _Step(msgspec.Struct):
    history: list[str]
    candidates: Annotated[list[str], msgspec.Meta(min_length=1)]  # the gold reply is the last


class _Record(msgspec.Struct):
    personality: list[str]
    utterances: Annotated[list[_Step], msgspec.Meta(min_length=1)]


class _Row(_Step):
    """The hub's copy has a row for each reply."""

    personality: list[str]
    conv_id: Any = None

    @property
    def texts(self) -> list[str]:
        return [*self.history, self.candidates[-1]]


_decode = msgspec.json.Decoder(_Record).decode


def join_rows(numbered: Iterable[tuple[int, bytes]]) -> Iterator[tuple[int, bytes]]:
    """Rows that continue each other are one record, wherever they lie."""
    dialogues: dict[tuple[str, ...], list[tuple[int, list[_Row]]]] = {}
    for number, content in numbered:
        try:
            row = msgspec.json.decode(content, type=_Row)
        except PARSE_ERRORS:
            yield number, content  # `parse` names its fault
            continue
        row.candidates = row.candidates[-2:]  # the gold reply, and a sign that there were others
        known = dialogues.setdefault((str(row.conv_id), *clean_items(row.personality)), [])
        if rows := next((rows for _, rows in reversed(known) if _continues(row, rows)), None):
            insort(rows, row, key=lambda row: len(row.history))
        else:
            known.append((number, [row]))
    for number, rows in sorted(chain.from_iterable(dialogues.values()), key=lambda found: found[0]):
        yield number, msgspec.json.encode({"personality": rows[0].personality, "utterances": rows})


def _continues(row: _Row, rows: list[_Row]) -> bool:
    """Whether the row is a further step of their dialogue, and not the start of its copy."""
    is_new = all(len(row.history) != len(other.history) for other in rows)
    agrees = all(a == b for a, b in zip(row.texts, rows[-1].texts, strict=False))
    return is_new and (agrees or row.conv_id is not None)


def parse(content: bytes) -> Identified:
    try:
        record = _decode(content)
    except msgspec.ValidationError:
        if b'"utterances"' not in content and b'"history"' in content:
            msgspec.json.decode(content, type=_Row)  # a row's fault, in its own terms
        raise
    last = record.utterances[-1]
    if len(last.history) < 2 * len(record.utterances) - 2:
        raise ValueError("the last `history` does not hold all the earlier turns")
    texts = [*last.history, last.candidates[-1]]
    utterances = [
        ((len(texts) - index) % 2, clean_text(text))  # you speak last
        for index, text in enumerate(texts)
        if text.replace(" ", "").upper() != "__SILENCE__"
    ]
    profiles = Profile(), Profile(sentences=clean_items(record.personality))
    ignored = Counter(CANDIDATES for step in record.utterances if len(step.candidates) > 1)
    return Script(profiles, utterances, gold_speakers=[_YOU], ignored=ignored).identified()
