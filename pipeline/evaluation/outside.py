"""Scoring replies that another system wrote, against a corpus file that no pipeline has read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..corpus.blocks import read_text_lines
from ..corpus.language import is_mostly_chinese
from ..corpus.readers import read_entries
from ..corpus.readers.aliases import ASSISTANT
from ..corpus.readers.cells import read_grids
from ..corpus.readers.message_text import spoken_text
from ..corpus.screening import profile_of
from ..errors import InputError
from ..records import Dialogue, Exchange, Language, Profile, Reply, Turn
from .json_replies import is_json, read_json_replies

_SECOND_CELL = re.compile(rb'(\xef\xbb\xbf)?+("([^"]|"")*+"|[^",;]*)[,;]')


def read_gold(corpus: Path) -> list[Exchange]:
    """Every gold turn in the file's order, with nothing filtered out."""
    exchanges = []
    for number, entry in enumerate(read_entries(corpus)):
        profiles = list(map(profile_of, entry.speakers()))
        turns = entry.clean_turns()
        exchanges += [
            Exchange(_as_two_speakers(str(number), profiles, turns[: index + 1]), index)
            for index, turn in enumerate(turns)
            if turn.is_gold
        ]
    if not exchanges:
        raise InputError(f"{corpus} has no gold reply to score against")
    return exchanges


def _as_two_speakers(id_: str, profiles: Sequence[Profile], turns: Sequence[Turn]) -> Dialogue:
    """The last speaker, and the latest other one, who stands for any others."""
    robot = turns[-1].speaker
    others = (profiles[turn.speaker] for turn in reversed(turns) if turn.speaker != robot)
    renumbered = tuple(replace(turn, speaker=int(turn.speaker == robot)) for turn in turns)
    return Dialogue(id_, (next(others, Profile()), profiles[robot]), renumbered)


def read_reply_lines(path: Path, exchanges: Sequence[Exchange], corpus: Path) -> list[Reply]:
    is_sheet = path.suffix.lower() in (".csv", ".xlsx")
    texts = _column(path) if is_sheet else list(read_text_lines(path))
    if not is_sheet and is_json(path, texts):
        texts = read_json_replies(path, texts)
    texts = [text.strip() for text in texts]
    while len(texts) > len(exchanges) and not texts[-1]:
        texts.pop()  # editors and spreadsheets leave blank lines at the end
    if len(texts) != len(exchanges):
        raise InputError(
            f"{path} has {len(texts)} lines, but {corpus} has {len(exchanges)} gold replies. "
            f"Give one reply a line, in the corpus's order; an empty line is an empty reply. "
            f'Replies with line breaks need JSON Lines: {{"reply": "..."}}.'
        )
    texts = [spoken_text(text, ASSISTANT, []).strip() for text in texts]  # as the gold is read
    return [Reply(exchange.id, text) for exchange, text in zip(exchanges, texts, strict=True)]


def _column(path: Path) -> list[str]:
    """A sheet's one column, less its header if that reads `reply`."""
    rows = [cells for _, cells in next(read_grids(path))]  # a CSV is split at tabs, so not at all
    with path.open("rb") as file:
        has_columns = path.suffix.lower() == ".csv" and all(map(_SECOND_CELL.match, file))
    if (has_columns and len(rows) > 1) or any(any(cells[1:]) for cells in rows):
        raise InputError(f"{path} has several columns; keep only the replies")
    texts = ["".join(cells) for cells in rows]
    return texts[1:] if texts and texts[0].strip().lower() in ("reply", "replies") else texts


def main_language(exchanges: Iterable[Exchange]) -> Language:
    return "zh" if is_mostly_chinese(" ".join(e.reply.text for e in exchanges)) else "en"
