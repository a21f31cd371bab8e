"""Labels every turn of a corpus, with what the training split says about places and words."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..records import PRESENCES, Language
from ..tables import DIALOGUES, open_table
from .batches import label_batches
from .gazetteer import Gazetteer
from .mentions import MentionFinder
from .rarity import Rarity
from .settings import LabelSettings

_BATCH_ROWS = 4096


def label_corpus(
    files: Mapping[str, Path], language: Language, settings: LabelSettings, out: Path
) -> None:
    """Writes `<split>.parquet` for each file, and `shares.json`."""
    make_finder = finder_maker(files, language, settings)
    out.mkdir(parents=True, exist_ok=True)
    shares = {}
    for split, path in files.items():
        counts: Counter[str] = Counter()
        with pq.ParquetWriter(out / f"{split}.parquet", DIALOGUES, compression="zstd") as writer:
            for batch in label_batches(_batches(path), make_finder):
                writer.write_batch(batch)
                counts.update(_reply_presences(batch))
        shares[split] = {presence: counts[presence] for presence in PRESENCES}
    (out / "shares.json").write_text(json.dumps(shares, indent=2) + "\n", newline="\n")


def finder_maker(
    files: Mapping[str, Path], language: Language, settings: LabelSettings
) -> Callable[[], MentionFinder]:
    """`files` has each split's table."""
    train = files["train"]
    gazetteer = Gazetteer(set(_values(train, "profiles", "area")), language)
    # Counting words segments every turn, which a corpus of attributes can do without.
    has_sentences = any(any(_values(path, "profiles", "sentences")) for path in files.values())
    rarity = Rarity(_values(train, "turns", "text") if has_sentences else (), language)
    return partial(MentionFinder, language, settings, gazetteer, rarity)


def _batches(path: Path, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    with open_table(path) as file:
        yield from file.iter_batches(_BATCH_ROWS, columns=columns)


def _values(path: Path, column: str, field: str) -> Iterator[str]:
    for batch in _batches(path, [column]):
        yield from batch[column].flatten().field(field).to_pylist()


def _reply_presences(batch: pa.RecordBatch) -> list[str]:
    """A dialogue's first turn is nobody's reply."""
    return pc.list_slice(batch["turns"], 1).flatten().field("presence").to_pylist()
