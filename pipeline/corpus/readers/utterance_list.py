"""A bare list of utterances, as LCCC has them: two speakers take turns, and have no profiles."""

from collections.abc import Iterable

import msgspec

from ...records import Profile
from .cleaning import collapse_spaces, join_segments
from .entry import Identified, Script
from .sheets import Layout


def parse(content: bytes) -> Identified:
    return _identified(msgspec.json.decode(content, type=list[str]))


def parse_tabbed(line: bytes) -> Identified:
    """CDial-GPT's text: a dialogue a line, with tabs between its turns."""
    return _identified(line.decode().split("\t"))


def are_tabbed(lines: Iterable[bytes], table: Layout) -> bool:
    """Only on a sign that they are no table whose headers are merely unknown."""
    rows = [line.decode(errors="replace").strip().split("\t") for line in lines]
    if len(rows[0]) < 2 or any(len(table.positions(row)) > 1 for row in rows):
        return False
    is_segmented = sum(join_segments(cell) != collapse_spaces(cell) for cell in rows[0]) > 1
    is_prose = all(" " in cell or not cell.isascii() for cell in rows[0])
    return is_segmented or (is_prose and any(len(row) > len(rows[0]) for row in rows))


def _identified(texts: list[str]) -> Identified:
    utterances = [(index % 2, join_segments(text)) for index, text in enumerate(texts)]
    return Script((Profile(), Profile()), utterances).identified()
