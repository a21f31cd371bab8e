"""Corpus files to Parquet splits, with a ledger that accounts for every record."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq

from ..errors import InputError
from ..tables import DIALOGUES, versioned_schema
from .exclusions import Exclusions
from .readers import open_corpus
from .screening import Screened, screen_corpus
from .settings import FilterSettings
from .splits import SPLITS, Splitter

PROFILE_TABLE = "profiles"  # the key of a second table among the files
DROPPED = versioned_schema(id=pa.string(), source=pa.string(), line=pa.int64(), reason=pa.string())


@dataclass
class _Funnel:
    """What became of one file's records."""

    source: str
    format: str
    read: int = 0
    kept: dict[str, int] = field(default_factory=dict)  # by split
    dropped: dict[str, int] = field(default_factory=dict)  # by reason

    def count(self, outcomes: list[str]) -> None:
        self.read += len(outcomes)
        for outcome, number in Counter(outcomes).items():
            counts = self.kept if outcome in SPLITS else self.dropped
            counts[outcome] = counts.get(outcome, 0) + number


class _UniqueIds:
    """Exact copies hash alike, so the second becomes `<id>~2`, and so on."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def claim(self, ids: list[str]) -> list[str]:
        unique = ids.copy()
        for index, id_ in enumerate(ids):
            if id_ in self._seen:
                self._repeats[id_] += 1
                unique[index] = f"{id_}~{self._repeats[id_] + 1}"
            else:
                self._seen.add(id_)
        return unique


def filter_corpus(
    files: Mapping[str, Path],
    settings: FilterSettings,
    out: Path,
    exclusions: Exclusions | None = None,
) -> None:
    """Writes `<split>.parquet`, `dropped.parquet` and `funnel.json`, or nothing on an error."""
    if "train" not in files or not set(files) <= {*SPLITS, PROFILE_TABLE}:
        raise InputError(
            f"a corpus has a train file and may have {', '.join(SPLITS[1:])} and {PROFILE_TABLE}; "
            f"this one has {', '.join(files) or 'none'}"
        )
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out) as scratch:
        funnels = _write_tables(files, settings, Path(scratch), exclusions)
        if exclusions:
            exclusions.refuse_unmatched()
        _refuse_empty_splits(funnels, settings)
        report = {name: asdict(funnel) for name, funnel in funnels.items()}
        text = json.dumps(report, indent=2, sort_keys=True, ensure_ascii=False)
        Path(scratch, "funnel.json").write_text(text + "\n", encoding="utf-8")
        for path in list(Path(scratch).iterdir()):
            path.replace(out / path.name)


def _write_tables(
    files: Mapping[str, Path], settings: FilterSettings, out: Path, exclusions: Exclusions | None
) -> dict[str, _Funnel]:
    corpora = {
        name: open_corpus(files[name], settings.columns, files.get(PROFILE_TABLE), name)
        for name in reversed(SPLITS)
        if name in files
    }
    splitter, ids, funnels = Splitter(files, settings), _UniqueIds(), {}
    with ExitStack() as stack:
        writers = {
            name: stack.enter_context(_open_table(out / f"{name}.parquet", schema))
            for name, schema in {**dict.fromkeys(SPLITS, DIALOGUES), "dropped": DROPPED}.items()
        }
        for name, corpus in corpora.items():
            funnel = funnels[name] = _Funnel(files[name].name, corpus.format)
            limit = settings.max_train_dialogues if name == "train" else None
            for block in screen_corpus(corpus, settings):
                outcomes = block.reasons.copy()
                for index, conversation in block.passed.items():
                    outcomes[index] = splitter.place(conversation, name)
                if limit is not None:
                    room = max(limit - funnel.read, 0)
                    outcomes[room:] = ["over_limit"] * (len(outcomes) - room)
                # Last, so that excluding one dialogue changes the fate of no other.
                for index in exclusions.find(block.ids) if exclusions else ():
                    outcomes[index] = "excluded"
                funnel.count(outcomes)
                tables = _tabulate(block, ids.claim(block.ids), outcomes, funnel.source)
                for destination, table in tables.items():
                    if table.num_rows:
                        writers[destination].write_table(table)
    return funnels


def _open_table(path: Path, schema: pa.Schema) -> pq.ParquetWriter:
    # Dictionaries and statistics of unique ids and free text cost time and save nothing.
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        use_dictionary=["source", "reason"],
        write_statistics=False,
    )


def _tabulate(
    block: Screened, ids: list[str], outcomes: list[str], source: str
) -> dict[str, pa.Table]:
    """A block's rows for each output. An outcome is a split, or the reason for a drop."""
    ledger = pa.table([ids, pa.repeat(source, len(ids)), block.lines, outcomes], schema=DROPPED)
    tables = {"dropped": ledger.filter(pc.invert(pc.is_in(ledger["reason"], pa.array(SPLITS))))}
    if block.passed:
        # Arrow parses nested JSON several times faster than it converts Python objects.
        dialogues = pyarrow.json.read_json(
            pa.BufferReader(block.dialogues),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(block.dialogues)),
            pyarrow.json.ParseOptions(explicit_schema=DIALOGUES),
        )
        passed = ledger.take(list(block.passed))
        dialogues = dialogues.set_column(DIALOGUES.get_field_index("id"), "id", passed["id"])
        tables |= {split: dialogues.filter(pc.equal(passed["reason"], split)) for split in SPLITS}
    return tables


def _refuse_empty_splits(funnels: Mapping[str, _Funnel], settings: FilterSettings) -> None:
    for split in SPLITS:
        if split == "test_biased" and split not in funnels:
            continue
        funnel = funnels.get(split, funnels["train"])
        if split in funnel.kept:
            continue
        fates = [f"{number} went to {name}" for name, number in funnel.kept.items()]
        fates += [f"{number} dropped as {reason}" for reason, number in funnel.dropped.items()]
        if split not in funnels:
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
