"""The corpus formats, which of them a file is in, and its records in batches."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import msgspec

from ...errors import InputError
from ...sampling import chunks
from ..blocks import HAS_NUL, Block, parse_first_line, read_blocks
from ..shards import shards_of
from . import (
    documents,
    kvpi,
    parlai,
    parlai_fields,
    prompt_rows,
    synthetic_persona_chat,
    table,
    utterance_list,
)
from .cells import container_of, read_parquet_rows
from .entry import Entry, Parse, Record, parse_each
from .json_formats import RECORDS_TO_RECOGNISE, UNKNOWN_JSON, Numbered, RecordFormat, json_format
from .sections import choose_sections, split_named
from .sheets import ROWS_ABOVE_HEADER, Sheet, open_sheets

_BATCH_RECORDS = 2048
_ROW_READERS = (synthetic_persona_chat, kvpi)  # of tables with a dialogue in each row
_UNKNOWN = "unknown format; expected a table, or UTF-8 text in one of the formats of docs/data.md"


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
    opener = _Opener(columns, profile_table, split, limit)
    first, *others = shards_of(path)
    corpus = opener.open(first)
    later = (batch for shard in others for batch in opener.open(shard).batches)
    return replace(corpus, path=path, batches=chain(corpus.batches, later), ignored=opener.ignored)


def read_entries(path: Path) -> Iterator[Entry]:
    """Every record of a file in any format, unfiltered. A broken one raises when looked into."""
    return (entry for _, (_, entry) in open_corpus(path, {}).records())


class _Opener:
    """Opens the files of one corpus, and counts what is left out of them."""

    def __init__(
        self,
        columns: Mapping[str, str],
        profiles: Path | None,
        split: str | None,
        limit: int | None,
    ) -> None:
        self.ignored: Counter[str] = Counter()
        self._columns, self._profile_table = columns, profiles
        self._split, self._limit = split, limit
        self._layout = table.layout(columns, bool(profiles))

    def open(self, path: Path) -> Corpus:
        container = container_of(path)
        open_records = {"parquet": self._open_parquet, "text": self._open_text}.get(container)
        corpus = (open_records and open_records(path)) or self._open_table(path)
        if self._profile_table and corpus.format != "table" and self._split in (None, "train"):
            raise InputError(
                f"{self._profile_table}: a table of profiles goes with a table of utterances, "
                f"but the format of {path} is {corpus.format}"
            )
        return corpus

    def _open_parquet(self, path: Path) -> Corpus | None:
        header = list(next(read_parquet_rows(path), ()))
        if not self._layout.missing(self._layout.positions(header)):
            return None
        rows = (msgspec.json.encode(row, enc_hook=str) for row in read_parquet_rows(path))
        return _open_json(path, "row", enumerate(rows, 1))

    def _open_text(self, path: Path) -> Corpus | None:
        if (sections := documents.read_sections(path, self.ignored)) is not None:
            return self._open_document(path, sections)
        first = parse_first_line(path, str)
        if parlai_fields.recognises(first):
            form = RecordFormat("parlai", parlai_fields.parse, parlai_fields.join_episodes)
            return _in_batches(path, "line", _lines(path), form)
        if parlai.recognises(first):
            return _in_blocks(path, "parlai", parlai.read, parlai.RECORD_START)
        found = RecordFormat("kvpi", kvpi.parse) if kvpi.recognises(first) else None
        if not (found := found or json_format(_head(path, RECORDS_TO_RECOGNISE))):
            if first.startswith("{"):
                parse_first_line(path, _refuse_json)
            if not utterance_list.are_tabbed(_head(path, ROWS_ABOVE_HEADER + 1), self._layout):
                return None
            found = RecordFormat("utterance_list", utterance_list.parse_tabbed)
        if found.join:
            return _in_batches(path, "line", _lines(path), found)
        return _in_blocks(path, found.name, partial(_parse_block, found.parse))

    def _open_document(self, path: Path, sections: documents.Sections) -> Corpus:
        own = set(choose_sections(path, sections, self._split))
        named = enumerate(((name, r) for name, records in sections.items() for r in records), 1)
        numbered = ((number, bytes(record)) for number, (name, record) in named if name in own)
        if not (corpus := _open_json(path, "record", numbered)):
            raise InputError(f"{path}: {UNKNOWN_JSON}")
        return _with_sections(corpus, list(sections), own)

    def _open_table(self, path: Path) -> Corpus:
        layouts = [self._layout, *(reader.LAYOUT for reader in _ROW_READERS), prompt_rows.LAYOUT]
        sheets, others = open_sheets(path, layouts, _UNKNOWN, self.ignored)
        if not any(split_named(sheet.title) for sheet in sheets):
            sheets, others = sheets[:1], others + [sheet.title for sheet in sheets[1:]]
        profiles: table.Profiles = {}
        if self._profile_table:
            spare, profiles = table.read_profiles(self._profile_table, self._columns, self.ignored)
            is_one_workbook = path.name == self._profile_table.name
            others = [t for t in others if t in spare] if is_one_workbook else others + spare
        self.ignored.update(f"sheet {title}" for title in others)
        titles = [sheet.title for sheet in sheets]
        own = choose_sections(path, titles, self._split)
        records = (r for s in sheets if s.title in own for r in self._read_sheet(s, profiles))
        batches = (Batch(path.name, batch.copy) for batch in chunks(records, _BATCH_RECORDS))
        return _with_sections(Corpus(path, sheets[0].layout.name, batches), titles, own)

    def _read_sheet(self, sheet: Sheet, profiles: table.Profiles) -> Iterator[Record]:
        for reader in _ROW_READERS:
            if sheet.layout is reader.LAYOUT:
                return sheet.records(reader.read_cells)
        if sheet.layout is prompt_rows.LAYOUT:
            return prompt_rows.read(sheet, self._limit)
        return table.read(sheet, profiles, self._limit)


def _with_sections(corpus: Corpus, names: list[str], own: Container[str]) -> Corpus:
    held = tuple(dict.fromkeys(filter(None, map(split_named, names))))
    return replace(corpus, sections=held, unread=tuple(name for name in names if name not in own))


def _open_json(path: Path, unit: str, numbered: Iterator[tuple[int, bytes]]) -> Corpus | None:
    head = list(islice(numbered, RECORDS_TO_RECOGNISE))
    if not head:
        raise InputError(f"{path}: the file is empty")
    found = json_format(content for _, content in head)
    return _in_batches(path, unit, chain(head, numbered), found) if found else None


def _in_batches(path: Path, unit: str, numbered: Numbered, form: RecordFormat) -> Corpus:
    batches = chunks(form.join(numbered) if form.join else numbered, _BATCH_RECORDS)
    reads = (partial(parse_each, f"{path}, {unit}", batch, form.parse) for batch in batches)
    return Corpus(path, form.name, (Batch(path.name, read) for read in reads))


def _in_blocks(
    path: Path, name: str, read: Callable[[Block], Iterator[Record]], record_start: bytes = b""
) -> Corpus:
    """For a text format whose blocks of lines can be parsed independently."""
    blocks = read_blocks(path, record_start)
    return Corpus(path, name, (Batch(path.name, partial(read, block)) for block in blocks))


def _lines(path: Path) -> Numbered:
    return (line for block in read_blocks(path) for line in block.lines() if line[1].strip())


def _head(path: Path, length: int) -> Iterator[bytes]:
    return (line for _, line in islice(_lines(path), length))


def _refuse_json(line: str) -> None:
    if "\0" in line:
        raise ValueError(HAS_NUL)
    msgspec.json.decode(line, type=msgspec.Raw)
    raise ValueError(UNKNOWN_JSON)


def _parse_block(parse: Parse, block: Block) -> Iterator[Record]:
    return parse_each(f"{block.path}, line", block.lines(), parse)
