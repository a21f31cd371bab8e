"""Scoring replies that another system wrote, against a corpus file that no pipeline has read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ..corpus.blocks import explain, read_blocks
from ..corpus.readers import find_format
from ..errors import InputError
from ..records import Dialogue, Exchange, Language, Profile, Reply, Turn

_CHINESE_CHARACTER, _LATIN_WORD = re.compile("[\u3400-\u9fff]"), re.compile("[A-Za-z]+")


def read_gold(corpus: Path) -> list[Exchange]:
    """Every gold turn in the file's order, with nothing filtered out."""
    form = find_format(corpus)
    entries = (e for block in read_blocks(corpus, form.record_start) for _, e in form.read(block))
    exchanges = []
    for number, (_, entry) in enumerate(entries):
        profiles = [Profile(s.gender, s.area, s.interests, s.sentences) for s in entry.speakers()]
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
    lines = [line for block in read_blocks(path) for line in block.data.splitlines()]
    texts = []
    for number, line in enumerate(lines, 1):
        try:
            texts.append(line.decode().strip())
        except UnicodeDecodeError as error:
            raise InputError(f"{path}, line {number}: {explain(error)}") from None
    if len(texts) != len(exchanges):
        raise InputError(
            f"{path} has {len(texts)} lines, but {corpus} has {len(exchanges)} gold replies. "
            f"Give one reply a line, in the corpus's order; an empty line is an empty reply."
        )
    return [Reply(exchange.id, text) for exchange, text in zip(exchanges, texts, strict=True)]


def main_language(exchanges: Iterable[Exchange]) -> Language:
    """Whichever has more of the units that are scored: Chinese characters or English words."""
    text = " ".join(exchange.reply.text for exchange in exchanges)
    return "zh" if len(_CHINESE_CHARACTER.findall(text)) > len(_LATIN_WORD.findall(text)) else "en"
