"""TransferTransfo's PersonaChat: one's own persona, and a history that grows with each reply."""

from typing import Annotated

import msgspec

from ...records import Profile
from .cleaning import clean_items, collapse_spaces
from .entry import Identified, Script

_YOU = 1


class _Step(msgspec.Struct):
    history: list[str]
    candidates: Annotated[list[str], msgspec.Meta(min_length=1)]  # the gold reply is the last


class _Record(msgspec.Struct):
    personality: list[str]
    utterances: Annotated[list[_Step], msgspec.Meta(min_length=1)]


_decode = msgspec.json.Decoder(_Record).decode


def parse(content: bytes) -> Identified:
    record = _decode(content)
    last = record.utterances[-1]
    if len(last.history) < 2 * len(record.utterances) - 2:
        raise ValueError("the last `history` does not hold all the earlier turns")
    texts = [*last.history, last.candidates[-1]]
    utterances = [
        ((len(texts) - index) % 2, collapse_spaces(text))  # you speak last
        for index, text in enumerate(texts)
        if text.replace(" ", "").upper() != "__SILENCE__"
    ]
    profiles = Profile(), Profile(sentences=clean_items(record.personality))
    return Script(profiles, utterances, gold_speakers=[_YOU]).identified()
