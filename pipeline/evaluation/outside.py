"""Scoring replies that another system wrote, against a corpus file that no pipeline has read."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..corpus.blocks import read_text_lines
from ..corpus.language import is_mostly_chinese
from ..corpus.readers import read_entries
from ..corpus.screening import profile_of
from ..errors import InputError
from ..records import Dialogue, Exchange, Language, Profile, Reply, Turn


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
    texts = [line.strip() for line in read_text_lines(path)]
    while len(texts) > len(exchanges) and not texts[-1]:
        texts.pop()  # editors and spreadsheets leave blank lines at the end
    if len(texts) != len(exchanges):
        raise InputError(
            f"{path} has {len(texts)} lines, but {corpus} has {len(exchanges)} gold replies. "
            f"Give one reply a line, in the corpus's order; an empty line is an empty reply."
        )
    return [Reply(exchange.id, text) for exchange, text in zip(exchanges, texts, strict=True)]


def main_language(exchanges: Iterable[Exchange]) -> Language:
    return "zh" if is_mostly_chinese(" ".join(e.reply.text for e in exchanges)) else "en"
