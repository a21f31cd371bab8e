"""The corpus formats, which of them a file is in, and its records in batches."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import msgspec

from ...errors import InputError
from ...sampling import chunks
from ..blocks import HAS_NUL, PARSE_ERRORS, Block, parse_first_line, read_blocks
from . import (
    documents,
    dulemon,
    kvpi,
    messages,
    native,
    parlai,
    personal_dialog,
    synthetic_persona_chat,
    table,
    transfertransfo,
    utterance_list,
)
from .cells import container_of, read_parquet_rows
from .entry import Entry, Parse, Record, parse_each
from .sections import choose_sections, split_named
from .sheets import open_sheet

_BATCH_RECORDS = 2048
_RECORDS_TO_RECOGNISE = 20  # the first one may be broken
# Each JSON format, by a key under which its records hold a list.
_JSON_FORMATS: dict[str, tuple[str, Parse]] = {
    "dialog": ("personal_dialog", personal_dialog.parse),
    "turns": ("bipersona", native.parse),
    "messages": ("messages", messages.parse),
    "personality": ("transfertransfo", transfertransfo.parse),
    "bot_persona": ("dulemon", dulemon.parse),
}
_UNKNOWN_JSON = f"unknown format; a record needs a list under one of {', '.join(_JSON_FORMATS)}"
_UNKNOWN = "unknown format; expected a table, or UTF-8 text that is JSON, ParlAI's or KvPI's"


@dataclass(frozen=True)
class Batch:
    """Cheap to send to another process, which does the parsing."""

    source: str  # the file's name: shards are one corpus, and each counts its own lines
    read: Callable[[], Iterable[Record]]

    def __call__(self) -> Iterable[Record]:
        return self.read()


@dataclass(frozen=True)
class Corpus:
    path: Path
    format: str
    batches: Iterator[Batch]
    # What is left out of the file as a whole, by kind. Complete once the batches are read.
    ignored: Counter[str] = field(default_factory=Counter)
    sections: tuple[str, ...] = ()  # the splits that the file holds as sections of its own
    unread: tuple[str, ...] = ()  # the names of the sections that belong to other splits

    def records(self) -> Iterator[Record]:
        return chain.from_iterable(batch() for batch in self.batches)


@dataclass(frozen=True)
class Format:
    """A text format whose blocks of lines can be parsed independently."""

    name: str
    read: Callable[[Block], Iterator[Record]]
    record_start: bytes = b""  # how a record's first line begins, if records have several


def open_splits(
    files: Mapping[str, Path], columns: Mapping[str, str], profile_table: Path | None = None
) -> dict[str, Corpus]:
    """A corpus for each split that has a file, or else a section in the train file."""
    corpora = {
        split: open_corpus(path, columns, profile_table, split) for split, path in files.items()
    }
    for split in corpora["train"].sections:
        if split not in corpora:
            corpora[split] = open_corpus(files["train"], columns, profile_table, split)
    by_name: dict[str, list[Corpus]] = {}  # a file that is given twice is fetched twice
    for corpus in corpora.values():
        by_name.setdefault(corpus.path.name, []).append(corpus)
    for first, *others in by_name.values():
        unused = (name for name in first.unread if all(name in c.unread for c in others))
        first.ignored.update(f"section {name}" for name in unused)
    return corpora


def open_corpus(
    path: Path,
    columns: Mapping[str, str],
    profile_table: Path | None = None,
    split: str | None = None,
    limit: int | None = None,
) -> Corpus:
    """Of a file with sections, `split` takes its own, and None takes all.

    `limit` promises that no more records will be asked for, which spares a table's reader.
    """
    if corpus := _open_records(path, split):
        if profile_table and split in (None, "train"):
            raise InputError(
                f"{profile_table}: a table of profiles goes with a table of utterances, "
                f"but the format of {path} is {corpus.format}"
            )
        return corpus
    layouts = [table.layout(columns, bool(profile_table)), synthetic_persona_chat.LAYOUT]
    sheet = open_sheet(path, layouts, _UNKNOWN)
    if sheet.layout is synthetic_persona_chat.LAYOUT:
        records = synthetic_persona_chat.read(sheet)
    else:
        profiles = table.read_profiles(profile_table, columns) if profile_table else {}
        records = table.read(sheet, profiles, limit)
    batches = (Batch(path.name, batch.copy) for batch in chunks(records, _BATCH_RECORDS))
    return Corpus(path, sheet.layout.name, batches)


def read_entries(path: Path) -> Iterator[Entry]:
    """Every record of a file in any format, unfiltered. A broken one raises when looked into."""
    return (entry for _, (_, entry) in open_corpus(path, {}).records())


def _open_records(path: Path, split: str | None) -> Corpus | None:
    """None if the file can only be a table."""
    container = container_of(path)
    if container == "parquet":
        rows = (msgspec.json.encode(row, enc_hook=str) for row in read_parquet_rows(path))
        return _open_json(path, "row", enumerate(rows, 1))
    if container == "xlsx":
        return None
    if documents.is_document(path):
        sections = documents.read_sections(path)
        own = choose_sections(path, sections, split)
        named = enumerate(((name, r) for name, records in sections.items() for r in records), 1)
        numbered = ((number, bytes(record)) for number, (name, record) in named if name in own)
        if corpus := _open_json(path, "record", numbered):
            held = tuple(filter(None, map(split_named, sections)))
            return replace(corpus, sections=held, unread=tuple(n for n in sections if n not in own))
        raise InputError(f"{path}: {_UNKNOWN_JSON}")
    if form := _line_format(path):
        blocks = read_blocks(path, form.record_start)
        return Corpus(path, form.name, (Batch(path.name, partial(form.read, b)) for b in blocks))
    return None


def _open_json(path: Path, unit: str, numbered: Iterator[tuple[int, bytes]]) -> Corpus | None:
    head = list(islice(numbered, _RECORDS_TO_RECOGNISE))
    if not head:
        raise InputError(f"{path}: the file is empty")
    if not (found := _json_format(content for _, content in head)):
        return None
    name, parse = found
    batches = chunks(chain(head, numbered), _BATCH_RECORDS)
    reads = (partial(parse_each, f"{path}, {unit}", batch, parse) for batch in batches)
    return Corpus(path, name, (Batch(path.name, read) for read in reads))


def _line_format(path: Path) -> Format | None:
    first = parse_first_line(path, str)
    if parlai.recognises(first):
        return Format("parlai", parlai.read, parlai.RECORD_START)
    if kvpi.recognises(first):
        return Format("kvpi", partial(_parse_block, kvpi.parse))
    lines = (line for block in read_blocks(path) for _, line in block.lines() if line.strip())
    if found := _json_format(islice(lines, _RECORDS_TO_RECOGNISE)):
        return Format(found[0], partial(_parse_block, found[1]))
    if first.startswith("{"):
        parse_first_line(path, _refuse_json)
    return None


def _json_format(records: Iterable[bytes]) -> tuple[str, Parse] | None:
    for content in records:
        with suppress(*PARSE_ERRORS):
            record = msgspec.json.decode(content, type=dict[str, msgspec.Raw] | list[str])
            if not record:
                continue
            if isinstance(record, list):
                return "utterance_list", utterance_list.parse
            for key, found in _JSON_FORMATS.items():
                if key in record and bytes(record[key]).startswith(b"["):
                    return found
    return None


def _refuse_json(line: str) -> None:
    if "\0" in line:
        raise ValueError(HAS_NUL)
    if line == "{":
        raise ValueError("a record spans several lines; write one a line, or put all in one [list]")
    msgspec.json.decode(line, type=msgspec.Raw)
    raise ValueError(_UNKNOWN_JSON)


def _parse_block(parse: Parse, block: Block) -> Iterator[Record]:
    return parse_each(f"{block.path}, line", block.lines(), parse)
