"""Labels a corpus a batch at a time.

It works on Arrow columns: turning each dialogue into a record and back costs more than labelling.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ..records import PRESENCES, Language, Presence, Profile
from ..tables import DIALOGUES
from .decision import decide
from .gazetteer import Gazetteer
from .mentions import MentionFinder
from .rarity import Rarity
from .reply import Reply
from .settings import LabelSettings

_BATCH_ROWS = 8192


def label_corpus(
    files: Mapping[str, Path], language: Language, settings: LabelSettings, out: Path
) -> None:
    """Writes `<split>.parquet` for each file, and `shares.json`. Learns from "train" only."""
    train = files["train"]
    finder = MentionFinder(
        language,
        settings,
        Gazetteer(set(_values(train, "profiles", "area")), language),
        lambda: Rarity(_values(train, "turns", "text"), language),
    )
    out.mkdir(parents=True, exist_ok=True)
    shares = {}
    for split, path in files.items():
        counts: Counter[Presence] = Counter()
        with pq.ParquetWriter(out / f"{split}.parquet", DIALOGUES, compression="zstd") as writer:
            for batch in _batches(path):
                writer.write_batch(_label_batch(batch, finder, language, counts))
        shares[split] = {presence: counts[presence] for presence in PRESENCES}
    (out / "shares.json").write_text(json.dumps(shares, indent=2) + "\n", newline="\n")


def _batches(path: Path, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    with pq.ParquetFile(path) as file:
        yield from file.iter_batches(_BATCH_ROWS, columns=columns)


def _values(path: Path, column: str, field: str) -> Iterator[str]:
    for batch in _batches(path, [column]):
        yield from batch[column].flatten().field(field).to_pylist()


def _rows(structs: pa.StructArray, *fields: str) -> Iterator[tuple]:
    return zip(*(structs.field(field).to_pylist() for field in fields), strict=True)


def _label_batch(
    batch: pa.RecordBatch, finder: MentionFinder, language: Language, counts: Counter[Presence]
) -> pa.RecordBatch:
    """Also adds to the counts every turn but a dialogue's first, which is nobody's reply."""
    profiles = (
        Profile(gender, area, tuple(interests), tuple(sentences))
        for gender, area, interests, sentences in _rows(
            batch["profiles"].flatten(), "gender", "area", "interests", "sentences"
        )
    )
    turns = batch["turns"].flatten()
    spoken = _rows(turns, "speaker", "text")
    presences, evidence, offsets = [], [], [0]
    for length in batch["turns"].value_lengths().to_pylist():
        pair = next(profiles), next(profiles)
        for index, (speaker, text) in enumerate(islice(spoken, length)):
            reply = Reply(text, language)
            mentions = [
                *finder.find(reply, pair[speaker], "robot"),
                *finder.find(reply, pair[1 - speaker], "user"),
            ]
            presence, reasons = decide(reply, mentions)
            presences.append(presence)
            evidence.append(reasons)
            counts[presence] += index > 0
        offsets.append(len(presences))

    fields = list(DIALOGUES.field("turns").type.value_type)
    labels = {"presence": presences, "evidence": evidence}
    children = [
        pa.array(labels[field.name], field.type)
        if field.name in labels
        else turns.field(field.name)
        for field in fields
    ]
    labelled = pa.ListArray.from_arrays(
        offsets, pa.StructArray.from_arrays(children, fields=fields)
    )
    columns = [labelled if name == "turns" else batch[name] for name in DIALOGUES.names]
    return pa.RecordBatch.from_arrays(columns, schema=DIALOGUES)
