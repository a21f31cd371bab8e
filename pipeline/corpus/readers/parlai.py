"""ParlAI text, as PersonaChat and ConvAI2 use it: numbered lines, from 1 in each dialogue."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec

from ...records import Profile
from ..blocks import Block
from .cleaning import clean_items, clean_text, collapse_spaces
from .entry import CANDIDATES, Identified, Record, Script, broken, make_id

RECORD_START = b"1 "

_PARTNER, _YOU = 0, 1
_PERSONA_OWNERS = {"partner's persona": _PARTNER, "your persona": _YOU}
_SILENCE = "__SILENCE__"
_NUMBERED = re.compile(r"\s*([0-9]{1,9})[^\S\t](.*)")


@dataclass
class Episode:
    personas: tuple[list[str], list[str]] = field(default_factory=lambda: ([], []))
    utterances: list[tuple[int, str]] = field(default_factory=list)
    ignored: Counter[str] = field(default_factory=Counter)

    def add_persona(self, text: str) -> bool:
        """False if the text is no persona line."""
        owner, _, sentence = text.partition(":")
        if (speaker := _PERSONA_OWNERS.get(collapse_spaces(owner).lower())) is None:
            return False
        if self.utterances:
            raise ValueError("a persona line follows a turn; where does the dialogue before end?")
        self.personas[speaker].append(collapse_spaces(sentence))
        return True

    def add_turns(self, query: str | None, reply: str | None) -> None:
        if query is not None and query.strip() != _SILENCE:
            self.utterances.append((_PARTNER, clean_text(query)))
        if reply is not None:
            self.utterances.append((_YOU, clean_text(reply)))

    def identified(self) -> Identified:
        profiles = [Profile(sentences=clean_items(persona)) for persona in self.personas]
        # Hashed after parsing, so that files with and without candidates give the same ids.
        content = msgspec.json.encode((self.personas, self.utterances))
        script = Script(profiles, self.utterances, gold_speakers=[_YOU], ignored=self.ignored)
        return make_id(content), script


@dataclass
class _NumberedEpisode(Episode):
    line: int = 0
    last_number: int = 0
    fault: Identified | None = None  # the first broken line spoils its whole dialogue

    def add(self, number: int, text: str) -> None:
        if number <= self.last_number or (number > 1 and not self.last_number):
            raise ValueError(f"a dialogue starts at 1 and counts upwards, but this is {number}")
        self.last_number = number
        if self.add_persona(text):
            return
        if "\t" not in text:
            raise ValueError("expected a persona line, or a query and a reply with a tab between")
        query, reply, *rest = text.split("\t", 2)
        self.add_turns(query, reply)
        if any(map(str.strip, rest)):
            self.ignored[CANDIDATES] += 1


def recognises(line: str) -> bool:
    return bool(_NUMBERED.match(line)) and ("\t" in line or "persona" in line.lower())


def read(block: Block) -> Iterator[Record]:
    episodes: list[_NumberedEpisode] = []
    for line, content in block.lines():
        if not content.strip():
            continue
        try:
            if not (match := _NUMBERED.match(content.decode())):
                raise ValueError("expected a number and a space at the start of the line")
            if int(match[1]) == 1 or not episodes:
                episodes.append(_NumberedEpisode(line=line))
            episodes[-1].add(int(match[1]), match[2])
        except ValueError as error:
            fault = broken(f"{block.path}, line {line}", content, error)
            episodes = episodes or [_NumberedEpisode(line=line)]
            episodes[-1].fault = episodes[-1].fault or fault
    for episode in episodes:
        yield episode.line, episode.fault or episode.identified()
