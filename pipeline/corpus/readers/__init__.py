"""The corpus formats, and which of them a file is in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..blocks import Block, parse_first_line
from . import native, parlai, personal_dialog
from .entry import Entry


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[str], bool]  # given the first line that is not blank
    read: Callable[[Block], Iterator[tuple[int, tuple[str, Entry]]]]  # line, (id, entry)
    record_start: bytes = b""  # how a record's first line begins, if records have several


FORMATS = (
    Format("parlai", parlai.recognises, parlai.read, parlai.RECORD_START),
    Format("personal_dialog", personal_dialog.recognises, personal_dialog.read),
    Format("bipersona", native.recognises, native.read),
)


def find_format(path: Path) -> Format:
    return parse_first_line(path, _format_of)


def _format_of(line: str) -> Format:
    for candidate in FORMATS:
        if candidate.recognises(line):
            return candidate
    raise ValueError(
        "unknown format; expected UTF-8 text that is either ParlAI's (`1 your persona: ...`) or "
        "one JSON object a line, with `turns` and `profiles` or with PersonalDialog's `dialog`"
    )
