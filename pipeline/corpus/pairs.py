"""The consistency judge's labelled pairs: Dialogue NLI, KvPI and our JSON Lines."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from ..errors import InputError
from ..records import JudgedPair, Verdict
from .blocks import PARSE_ERRORS, explain, parse_first_line, read_blocks, read_chunks, read_document
from .readers import kvpi
from .readers.cleaning import collapse_spaces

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
        return partial(_read_lines, parse=_parse_json)
    if _SEPARATOR in line:
        return partial(_read_lines, parse=_parse_separated)
    raise ValueError(
        f"unknown format; expected UTF-8 text with premise{_SEPARATOR}hypothesis{_SEPARATOR}label "
        "lines, one JSON object a line, Dialogue NLI's JSON array or KvPI"
    )


def _read_lines(path: Path, parse: Callable[[bytes], JudgedPair | None]) -> list[JudgedPair]:
    return [pair for block in read_blocks(path) for _, pair in block.parse_lines(parse) if pair]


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


def _parse_json(line: bytes) -> JudgedPair:
    pair = msgspec.json.decode(line, type=JudgedPair)
    return _clean_pair(pair.reply, pair.fact, pair.verdict)


def _parse_kvpi(line: bytes) -> JudgedPair | None:
    row = kvpi.parse_row(line)
    return _clean_pair(row.reply, row.fact, row.verdict) if row and row.fact else None


def _parse_separated(line: bytes) -> JudgedPair:
    fields = line.decode().split(_SEPARATOR)
    if len(fields) != 3:
        raise ValueError(f"expected premise{_SEPARATOR}hypothesis{_SEPARATOR}label")
    return _nli_pair(*fields)


def _nli_pair(premise: str, hypothesis: str, label: str) -> JudgedPair:
    if not (verdict := _NLI_VERDICTS.get(label.strip())):
        raise ValueError(f"the label {label[:40]!r} is not one of {', '.join(_NLI_VERDICTS)}")
    return _clean_pair(premise, hypothesis, verdict)


def _clean_pair(reply: str, fact: str, verdict: Verdict) -> JudgedPair:
    pair = JudgedPair(collapse_spaces(reply), collapse_spaces(fact), verdict)
    if not (pair.reply and pair.fact):
        raise ValueError("one side of the pair is empty")
    return pair
