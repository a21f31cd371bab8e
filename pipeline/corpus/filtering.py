"""Corpus files to Parquet splits, with a ledger that accounts for every record.

A dialogue's split depends on those after it, so records are screened first and written second.
"""

import json
from array import array
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from xxhash import xxh3_64_intdigest

from ..errors import InputError
from ..tables import DIALOGUES, versioned_schema
from .conversations import Conversations
from .exclusions import Exclusions
from .funnel import Funnel
from .matches import Matches
from .placing import OUTCOMES, Placement, place
from .readers import Corpus, open_splits
from .readers.sections import refuse_marks
from .screening import Screened, screen_corpus
from .settings import FilterSettings
from .splits import SPLITS
from .spool import Spool, parse_dialogues

PROFILE_TABLE = "profiles"  # the key of a second table among the files
DROPPED = versioned_schema(id=pa.string(), source=pa.string(), line=pa.int64(), reason=pa.string())
_OWN_IDS = dict.fromkeys(["own_id", "conversation", "person"], pa.string())
OWNERS = versioned_schema(id=pa.string(), **_OWN_IDS)


def filter_corpus(
    files: Mapping[str, Path],
    settings: FilterSettings,
    out: Path,
    exclusions: Exclusions | None = None,
) -> dict[str, Funnel]:
    """Writes `<split>`, `dropped` and `owners.parquet` and `funnel.json`, or nothing at all."""
    if "train" not in files or not set(files) <= {*SPLITS, PROFILE_TABLE}:
        raise InputError(
            f"a corpus has a train file and may have {', '.join(SPLITS[1:])} and {PROFILE_TABLE}; "
            f"this one has {', '.join(files) or 'none'}"
        )
    official = {split: files[split] for split in reversed(SPLITS) if split in files}
    corpora = open_splits(official, settings.columns, files.get(PROFILE_TABLE))
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out) as scratch, TemporaryDirectory(dir=out) as waiting:
        intake = _Intake(Path(waiting), settings, exclusions)
        for split in filter(corpora.__contains__, reversed(SPLITS)):
            intake.read(split, corpora[split])
        if exclusions:
            exclusions.refuse_unmatched()
        placement = place(intake.conversations, intake.counts, settings)
        _write_tables(intake, placement, Path(scratch))
        _refuse_empty_splits(intake.funnels, placement, settings)
        report = {name: asdict(funnel) for name, funnel in intake.funnels.items()}
        text = json.dumps(report, indent=2, sort_keys=True, ensure_ascii=False)
        Path(scratch, "funnel.json").write_text(text + "\n", encoding="utf-8")
        for path in list(Path(scratch).iterdir()):
            path.replace(out / path.name)
    return intake.funnels


class _Intake:
    """The first pass. Text goes to disk, and only hashes stay in memory."""

    def __init__(
        self, folder: Path, settings: FilterSettings, exclusions: Exclusions | None
    ) -> None:
        self._settings, self._exclusions = settings, exclusions or Exclusions(Path())
        self._ids = array("Q")
        self.ledgers = Spool(folder / "ledgers")  # a table for each block of records
        self.owners = Spool(folder / "owners")  # likewise
        self.dialogues = Spool(folder / "dialogues")  # one for each block in which any passed
        self.files: list[str] = []  # for each block, its official split
        self.conversations = Conversations()
        self.counts: Counter[str] = Counter()  # of the conversations, by official split
        self.funnels: dict[str, Funnel] = {}

    def read(self, split: str, corpus: Corpus) -> None:
        funnel = self.funnels[split] = Funnel(corpus.path.name, corpus.format)
        limit = self._settings.max_train_dialogues if split == "train" else None
        ignored: Counter[str] = Counter()
        self.counts[split] = 0
        for block in screen_corpus(corpus, self._settings):
            ignored.update(block.ignored)
            size = len(block.ids)
            reasons = block.reasons[: None if limit is None else max(limit - funnel.read, 0)]
            reasons += ["over_limit"] * (size - len(reasons))
            funnel.read += size
            if passed := reasons.count(""):
                self.dialogues.add(parse_dialogues(block.dialogues).slice(0, passed))
                self.conversations.extend(block.conversations, passed)
                self.counts[split] += passed
            is_excluded = np.zeros(size, bool)
            is_excluded[self._exclusions.find(block.ids) + self._keep_owners(block)] = True
            columns = [block.ids, pa.repeat(block.source, size), block.lines, reasons]
            ledger = pa.table(columns, schema=DROPPED)
            self.ledgers.add(ledger.append_column("is_excluded", pa.array(is_excluded)))
            self._ids.extend(map(xxh3_64_intdigest, map(str.encode, block.ids)))
            self.files.append(split)
        funnel.ignored = dict(ignored + corpus.ignored)
        if split == "train":
            refuse_marks(corpus.path, funnel.ignored)

    def _keep_owners(self, block: Screened) -> list[int]:
        """Returns the indices of the forgotten records, whose own ids are not kept either."""
        kept, forgotten = [], []
        for index, *own in block.owners:
            if self._exclusions.forgets(block.ids[index], person=own[-1], own_ids=own[:-1]):
                forgotten.append(index)
            else:
                kept.append({"index": index, **dict(zip(_OWN_IDS, own, strict=True))})
        self.owners.add(pa.Table.from_pylist(kept, pa.schema({"index": pa.int32(), **_OWN_IDS})))
        return forgotten

    def copy_numbers(self) -> np.ndarray:
        """For each record, from 1. Exact copies have one id, so the second becomes `<id>~2`."""
        numbers = np.ones(len(self._ids), np.int32)
        copies = Matches.among(np.arange(len(numbers)), np.frombuffer(self._ids, np.uint64))
        numbers[copies.items] += copies.ranks()
        return numbers


def _write_tables(intake: _Intake, placement: Placement, out: Path) -> None:
    copies, placed = intake.copy_numbers(), placement.outcomes  # of the records still to come
    schemas = {**dict.fromkeys(SPLITS, DIALOGUES), "dropped": DROPPED, "owners": OWNERS}
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(_open_table(out / f"{name}.parquet", schema))
            for name, schema in schemas.items()
        }
        ledgers = stack.enter_context(closing(intake.ledgers.tables()))
        waiting = stack.enter_context(closing(intake.dialogues.tables()))
        owners = stack.enter_context(closing(intake.owners.tables()))
        for split, ledger, owned in zip(intake.files, ledgers, owners, strict=True):
            has_passed = pc.equal(ledger["reason"], "").combine_chunks()
            own_copies, copies = np.split(copies, [len(ledger)])
            own_outcomes, placed = np.split(placed, [has_passed.true_count])
            ledger = _settle(ledger, has_passed, own_outcomes, own_copies)
            for fate in pc.value_counts(ledger["reason"]).to_pylist():
                intake.funnels[split].count(fate["values"], fate["counts"])
            is_kept = pc.is_in(ledger["reason"], pa.array(SPLITS))
            tables = {"dropped": ledger.filter(pc.invert(is_kept))}
            ids = ledger["id"].take(owned["index"])
            tables["owners"] = pa.table([ids, *owned.columns[1:]], schema=OWNERS)
            if has_passed.true_count:
                tables |= _by_split(next(waiting), ledger.filter(has_passed))
            for destination, table in tables.items():
                if table.num_rows:
                    writers[destination].write_table(table)


def _open_table(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    # Dictionaries and statistics of unique ids and free text cost time and save nothing.
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        use_dictionary=["source", "reason"],
        write_statistics=False,
    )


def _settle(
    ledger: pa.Table, has_passed: pa.Array, placed: np.ndarray, copies: np.ndarray
) -> pa.Table:
    """With unique ids, and each record's split or the reason for its drop under `reason`."""
    numbered = pc.binary_join_element_wise(ledger["id"], pa.array(copies).cast(pa.string()), "~")
    ids = pc.if_else(copies > 1, numbered, ledger["id"])
    outcomes = pc.replace_with_mask(ledger["reason"], has_passed, pa.array(OUTCOMES).take(placed))
    # Last, so that excluding one dialogue changes the fate of no other.
    outcomes = pc.if_else(ledger["is_excluded"], "excluded", outcomes)
    return pa.table([ids, ledger["source"], ledger["line"], outcomes], schema=DROPPED)


def _by_split(dialogues: pa.Table, ledger: pa.Table) -> dict[str, pa.Table]:
    dialogues = dialogues.set_column(DIALOGUES.get_field_index("id"), "id", ledger["id"])
    return {split: dialogues.filter(pc.equal(ledger["reason"], split)) for split in SPLITS}


def _refuse_empty_splits(
    funnels: Mapping[str, Funnel], placement: Placement, settings: FilterSettings
) -> None:
    carved = [split for split in SPLITS[:3] if split == "train" or split not in funnels]
    for split in SPLITS:
        if split == "test_biased" and split not in funnels:
            continue
        funnel = funnels.get(split, funnels["train"])
        if split in funnel.kept:
            continue
        fates = [f"{number} went to {name}" for name, number in funnel.kept.items()]
        fates += [f"{number} dropped as {reason}" for reason, number in funnel.dropped.items()]
        if split in carved and 0 < placement.groups < len(carved):
            advice = (
                f"They are all {'one conversation' if placement.groups == 1 else 'of two groups'}: "
                f"records that share exchanges, a user_id or a conversation_id stay in one split. "
                f"Add other people's dialogues, or give dev and test files of your own."
            )
        elif split not in funnels:
            advice = f"Raise {split}_share, add dialogues or give a {split} file."
        elif funnel.kept:
            advice = "Lower dev_share and test_share, or add dialogues."
        else:
            advice = (
                f"The filter has profiles: {settings.profiles} and required: "
                f"[{', '.join(settings.required)}]; `bipersona check` shows how a file is read."
            )
        raise InputError(
            f"the {split} split is empty: of {funnel.read} records in {funnel.source}, "
            f"{', '.join(fates) or 'none'}. {advice}"
        )
