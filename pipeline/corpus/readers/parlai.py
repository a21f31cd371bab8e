"""ParlAI text, as PersonaChat and ConvAI2 use it: numbered lines, from 1 in each dialogue."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
from xxhash import xxh3_64_hexdigest

from ...errors import InputError
from ...records import Profile, Turn
from ..blocks import Block
from .entry import Entry, clean_items, collapse_spaces

RECORD_START = b"1 "

_PARTNER, _YOU = 0, 1
_PERSONA_OWNERS = {"partner's persona": _PARTNER, "your persona": _YOU}
_SILENCE = "__SILENCE__"
_NUMBERED = re.compile(r"\s*([0-9]+)[^\S\t](.*)")


@dataclass
class _Episode:
    personas: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))
    utterances: list[tuple[int, str]] = field(default_factory=list)

    def add(self, text: str) -> None:
        owner, _, sentence = text.partition(":")
        if (speaker := _PERSONA_OWNERS.get(collapse_spaces(owner))) is not None:
            if self.utterances:
                raise ValueError("a persona line follows a turn; a new dialogue starts at 1")
            self.personas[speaker].append(collapse_spaces(sentence))
            return
        if "\t" not in text:
            raise ValueError("expected a persona line, or a query and a reply with a tab between")
        query, reply = map(collapse_spaces, text.split("\t", 2)[:2])
        if query != _SILENCE:
            self.utterances.append((_PARTNER, query))
        self.utterances.append((_YOU, reply))

    def speakers(self) -> list[Profile]:
        speaking = sorted({speaker for speaker, _ in self.utterances})
        return [Profile(sentences=clean_items(self.personas[speaker])) for speaker in speaking]

    def clean_turns(self) -> tuple[Turn, ...]:
        return tuple(
            Turn(speaker, text, is_gold=speaker == _YOU and index > 0)
            for index, (speaker, text) in enumerate(self.utterances)
        )


def recognises(line: str) -> bool:
    return _NUMBERED.match(line) is not None


def read(block: Block) -> Iterator[tuple[int, tuple[str, Entry]]]:
    episodes: list[tuple[int, _Episode]] = []
    for line, (number, text) in block.parse_lines(_split_number):
        try:
            if number == 1:
                episodes.append((line, _Episode()))
            elif not episodes:
                raise ValueError(f"a dialogue starts at 1, not at {number}")
            episodes[-1][1].add(text)
        except ValueError as error:
            raise InputError(f"{block.path}, line {line}: {error}") from None
    for line, episode in episodes:
        # Hashed after parsing, so that files with and without candidates give the same ids.
        content = msgspec.json.encode((episode.personas, episode.utterances))
        yield line, (xxh3_64_hexdigest(content), episode)


def _split_number(line: bytes) -> tuple[int, str]:
    if not (match := _NUMBERED.match(line.decode())):
        raise ValueError("expected a number and a space at the start of the line")
    return int(match[1]), match[2]
