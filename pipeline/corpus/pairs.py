"""The consistency judge's labelled pairs: Dialogue NLI, DECODE, KvPI and our JSON Lines."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from ..errors import InputError
from ..records import JudgedChat, JudgedPair, PairLabel, Verdict
from .blocks import PARSE_ERRORS, explain, parse_first_line, read_blocks, read_chunks, read_document
from .readers import kvpi
from .readers.cleaning import collapse_spaces

Record = TypeVar("Record")

_SEPARATOR = "</s>"
_ARRAY_START = re.compile(rb"\s*\[\s*([{\]]|$)")  # but not a premise such as "[laughs] ..."
_NLI_VERDICTS: dict[str, Verdict] = {
    "positive": "entailed",
    "neutral": "neutral",
    "negative": "contradicted",
}


class _NliRecord(msgspec.Struct):
    sentence1: str
    sentence2: str
    label: str


class _DecodeTurn(msgspec.Struct):
    agent_id: int
    text: str


class _DecodeRecord(msgspec.Struct):
    turns: Annotated[list[_DecodeTurn], msgspec.Meta(min_length=1)]
    is_contradiction: bool  # of the last turn
    aggregated_contradiction_indices: list[int] | None = None

    @property
    def reply(self) -> str:
        return collapse_spaces(self.turns[-1].text)

    def earlier(self) -> dict[int, str]:
        """The last speaker's other turns, by their index."""
        *others, last = self.turns
        own = (each for each in enumerate(others) if each[1].agent_id == last.agent_id)
        return {index: text for index, turn in own if (text := collapse_spaces(turn.text))}


def read_judged_chats(path: Path) -> list[JudgedChat]:
    """A file in DECODE's layout, with or without the turns that are contradicted."""
    chats = _read_lines(path, _parse_chat)
    if not chats:
        raise InputError(f"{path}: the file holds no chats")
    return chats


def read_pairs(path: Path) -> list[JudgedPair]:
    # Dialogue NLI's array is one line of any length, so it is known by its first bytes.
    is_array = _ARRAY_START.match(next(read_chunks(path), b""))
    pairs = (_read_nli_array if is_array else parse_first_line(path, _reader_for))(path)
    if not pairs:
        raise InputError(f"{path}: the file holds no pairs")
    return pairs


def _reader_for(line: str) -> Callable[[Path], list[JudgedPair]]:
    if kvpi.recognises(line):
        return partial(_read_lines, parse=_parse_kvpi)
    if line.startswith("{"):
        is_decode = "is_contradiction" in msgspec.json.decode(line)
        return partial(_read_lines, parse=_parse_decode if is_decode else _parse_json)
    if _SEPARATOR in line:
        return partial(_read_lines, parse=_parse_separated)
    raise ValueError(
        f"unknown format; expected UTF-8 text with premise{_SEPARATOR}hypothesis{_SEPARATOR}label "
        "lines, one JSON object a line, Dialogue NLI's JSON array, DECODE or KvPI"
    )


def _read_lines(path: Path, parse: Callable[[bytes], list[Record]]) -> list[Record]:
    lines = (records for block in read_blocks(path) for _, records in block.parse_lines(parse))
    return [record for records in lines for record in records]


def _read_nli_array(path: Path) -> list[JudgedPair]:
    data = read_document(path)
    try:
        records = msgspec.json.decode(data, type=list[_NliRecord])
    except PARSE_ERRORS as error:
        raise InputError(f"{path}: {explain(error)}") from None
    pairs = []
    for index, record in enumerate(records):
        try:
            pairs.append(_nli_pair(record.sentence1, record.sentence2, record.label))
        except ValueError as error:
            raise InputError(f"{path}: {error} - at `$[{index}]`") from None
    return pairs


def _parse_json(line: bytes) -> list[JudgedPair]:
    pair = msgspec.json.decode(line, type=JudgedPair)
    return [_clean_pair(pair.reply, pair.fact, pair.verdict)]


def _parse_chat(line: bytes) -> list[JudgedChat]:
    record = msgspec.json.decode(line, type=_DecodeRecord)
    return [JudgedChat(record.reply, tuple(record.earlier().values()), record.is_contradiction)]


def _parse_decode(line: bytes) -> list[JudgedPair]:
    """The last turn with those that it contradicts, or else with its speaker's turn before."""
    record = msgspec.json.decode(line, type=_DecodeRecord)
    reply, earlier = record.reply, record.earlier()
    if not record.is_contradiction:
        return [JudgedPair(reply, turn, "consistent") for turn in [*earlier.values()][-1:] if reply]
    if not (marked := record.aggregated_contradiction_indices):
        raise ValueError(
            "a contradiction has no aggregated_contradiction_indices, so it gives no pair; "
            "such a file can be the judge_turns_test"
        )
    return [_clean_pair(reply, earlier[at], "contradicted") for at in marked if at in earlier]


def _parse_kvpi(line: bytes) -> list[JudgedPair]:
    row = kvpi.parse_row(line)
    return [_clean_pair(row.reply, row.fact, row.verdict)] if row and row.fact else []


def _parse_separated(line: bytes) -> list[JudgedPair]:
    fields = line.decode().split(_SEPARATOR)
    if len(fields) != 3:
        raise ValueError(f"expected premise{_SEPARATOR}hypothesis{_SEPARATOR}label")
    return [_nli_pair(*fields)]


def _nli_pair(premise: str, hypothesis: str, label: str) -> JudgedPair:
    if not (verdict := _NLI_VERDICTS.get(label.strip())):
        raise ValueError(f"the label {label[:40]!r} is not one of {', '.join(_NLI_VERDICTS)}")
    return _clean_pair(premise, hypothesis, verdict)


def _clean_pair(reply: str, fact: str, verdict: PairLabel) -> JudgedPair:
    pair = JudgedPair(collapse_spaces(reply), collapse_spaces(fact), verdict)
    if not (pair.reply and pair.fact):
        raise ValueError("one side of the pair is empty")
    return pair
