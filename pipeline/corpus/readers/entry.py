"""What a reader hands to the filter: entries, valid or broken, each with its place and id."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NoReturn, Protocol

import msgspec
from xxhash import xxh3_64_hexdigest

from ...errors import InputError
from ...records import Profile, Turn
from ..blocks import NOT_UTF8, PARSE_ERRORS, explain
from ..ids import opaque
from ..limits import MAX_NESTING, check_json
from .cleaning import collapse_spaces

# The kinds in `Entry.ignored` that several formats have.
CONTEXT_ONLY, CANDIDATES = "turn marked not to learn", "list of candidates"

_PLAIN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,23}")


class Speaker(Protocol):
    """A `Profile`, or a view that cleans each field when it is asked for."""

    @property
    def gender(self) -> str: ...
    @property
    def area(self) -> str: ...
    @property
    def interests(self) -> tuple[str, ...]: ...
    @property
    def sentences(self) -> tuple[str, ...]: ...


class Entry(Protocol):
    """A valid record. Most of a large corpus is dropped, so its text is cleaned on demand."""

    @property
    def own_id(self) -> str:
        """The record's `id`, or a table's `dialogue`; empty if it has none."""

    @property
    def person(self) -> str:
        """The record's `user_id`; empty if it has none."""

    @property
    def conversation(self) -> str:
        """The `conversation_id` that it may share with other records; empty if it has none."""

    @property
    def ignored(self) -> Mapping[str, int]:
        """What was left out of the record, by kind."""

    def speakers(self) -> Sequence[Speaker]:
        """Those who say something, in the order in which `clean_turns` numbers them."""

    def clean_turns(self) -> tuple[Turn, ...]: ...

    def count_turns(self) -> int: ...

    def count_gold(self) -> int: ...


Identified = tuple[str, Entry]
Record = tuple[int, Identified]  # where it starts in its file, from 1
Parse = Callable[[bytes], Identified | None]  # None for a header; a ValueError if broken


class BrokenRecordError(InputError):
    """The one kind of bad input that a user may choose to skip."""


@dataclass(frozen=True)
class Broken:
    """Stands in for a record that could not be parsed, and raises when it is looked into."""

    message: str
    own_id: str = ""
    person: str = ""
    conversation: str = ""
    ignored: Mapping[str, int] = field(default_factory=dict)

    def speakers(self) -> NoReturn:
        raise BrokenRecordError(self.message)

    clean_turns = count_turns = count_gold = speakers


@dataclass(frozen=True)
class Script:
    """An entry that its reader has cleaned already."""

    profiles: Sequence[Profile]
    utterances: Sequence[tuple[int, str]]  # an index into `profiles`, and the text
    gold_speakers: Container[int] | None = None  # None for everyone
    own_id: str = ""
    person: str = ""
    conversation: str = ""
    ignored: Mapping[str, int] = field(default_factory=dict)
    context: Container[int] = ()  # the indexes of the utterances that are no targets
    not_gold: Container[int] = ()  # and of further ones that are not gold

    def speakers(self) -> list[Profile]:
        return [self.profiles[speaker] for speaker in renumber(s for s, _ in self.utterances)]

    def clean_turns(self) -> tuple[Turn, ...]:
        numbers = renumber(s for s, _ in self.utterances)
        turns = []
        for index, (speaker, text) in enumerate(self.utterances):
            is_target = index not in self.context
            is_offered = self.gold_speakers is None or speaker in self.gold_speakers
            is_gold = index > 0 and is_target and is_offered and index not in self.not_gold
            turns.append(Turn(numbers[speaker], text, is_gold, is_target=is_target))
        return tuple(turns)

    def count_turns(self) -> int:
        return len(self.utterances)

    def count_gold(self) -> int:
        return sum(turn.is_gold for turn in self.clean_turns())

    def identified(self, own_id: object = None) -> Identified:
        """Hashed after cleaning, so that the way in which a file was saved changes no id."""
        own_id = None if own_id is None else str(own_id)
        utterances = [(speaker, collapse_spaces(text)) for speaker, text in self.utterances]
        return make_id(msgspec.json.encode((own_id, self.profiles, utterances)), own_id), self


def make_id(content: bytes, own_id: object = None) -> str:
    digest = xxh3_64_hexdigest(content)
    # The user's id alone will not do: train and test files often both count from 1.
    if isinstance(own_id, str | int) and _PLAIN_ID.fullmatch(str(own_id)):
        return opaque(f"{own_id}-{digest[:8]}")
    return digest


def broken(place: str, content: bytes, error: Exception) -> Identified:
    """Another encoding is never skipped: the few records that happen to pass would be garbled."""
    try:
        content.decode()
    except UnicodeDecodeError as undecodable:
        if undecodable.end < len(content):  # or else the record is merely cut short
            raise InputError(f"{place}: {NOT_UTF8}") from None
    return make_id(content), Broken(f"{place}: {explain(error)}")


def parse_each(place: str, numbered: Iterable[tuple[int, bytes]], parse: Parse) -> Iterator[Record]:
    """`place` goes before a record's number in messages: `club.jsonl, line`."""
    shortest_suspect = 2 * MAX_NESTING
    for number, content in numbered:
        if content := content.strip():
            try:
                if len(content) > shortest_suspect:
                    check_json(content)
                parsed = parse(content)
            except PARSE_ERRORS as error:
                parsed = broken(f"{place} {number}", content, error)
            if parsed:
                yield number, parsed


def renumber(speakers: Iterable[int]) -> Mapping[int, int]:
    return {speaker: number for number, speaker in enumerate(sorted(set(speakers)))}
