"""Another system's replies as JSON: a value a line, or one list."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from ..corpus.blocks import PARSE_ERRORS, explain
from ..corpus.readers import aliases
from ..corpus.readers.message_text import read_message
from ..errors import InputError

# The first group that a record has decides: beside a prediction, an `output` is the reference.
_KEYS = (
    ("reply",),
    ("prediction", "predict", "generated", "generated_text", "generation", "hypothesis"),
    (*aliases.RECORD["reply"], *aliases.RECORD["messages"], "text", "content", "message"),
)
_OBJECT_START = re.compile(r'\s*\{\s*"[^"]*"\s*:')


def is_json(path: Path, lines: Sequence[str]) -> bool:
    first = next(filter(str.strip, lines), "")
    is_named_so = {".json", ".jsonl", ".ndjson"} & set(map(str.lower, path.suffixes))
    return bool(
        _OBJECT_START.match(first) or (is_named_so and first.lstrip().startswith((*'"[{',)))
    )


def read_json_replies(path: Path, lines: Sequence[str]) -> list[str]:
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    place = str(path)
    replies = []
    try:
        if _is_one_list([line.strip() for _, line in filled]):
            for number, value in enumerate(msgspec.json.decode("".join(lines), type=list), 1):
                place = f"{path}, record {number}"
                replies.append(reply_in(value))
        else:
            for number, line in filled:
                place = f"{path}, line {number}"
                replies.append(reply_in(msgspec.json.decode(line)))
    except PARSE_ERRORS as error:
        raise InputError(f"{place}: {explain(error)}") from None
    return replies


def _is_one_list(lines: Sequence[str]) -> bool:
    return lines[0].startswith("[") and (len(lines) == 1 or not lines[0].endswith("]"))


def reply_in(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and value and isinstance(value[-1], dict):
        last = read_message(value[-1], [])
        if last and aliases.role_of(last.name) == aliases.USER:
            raise ValueError("the last message is the user's, and no reply")
        return last.text if last else ""
    for group in _KEYS if isinstance(value, dict) else ():
        if len(found := [key for key in group if key in value]) > 1:
            raise ValueError(f"{' or '.join(found)} may be the reply; call the right key `reply`")
        if found:
            return reply_in(value[found[0]])
    raise ValueError("expected a text, or an object that has it under `reply`")
