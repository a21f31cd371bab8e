"""The figures of the data card: sizes, labels and lengths of the splits, and their overlap."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from ..records import PRESENCES, Language
from ..tables import open_table
from .splits import SPLITS

CARD_FORMAT = 1
_BATCH_ROWS = 8192
_NAMED = re.compile(r"\A(sheet|section|column|key) .*", re.DOTALL)


def describe_splits(labelled: Path, funnel: dict[str, Any], language: Language) -> dict[str, Any]:
    """Counts only, since the card is committed and the corpus may not be passed on."""
    splits = {name: _Split(labelled / f"{name}.parquet", language) for name in SPLITS}
    filled = [name for name in SPLITS if splits[name].scripts]
    return {
        "funnel": funnel,
        "splits": {name: split.figures() for name, split in splits.items()},
        "overlap": {
            f"{first}/{second}": splits[second].overlap_with(splits[first])
            for first, second in combinations(filled, 2)
        },
        "removed_for_overlap": sum(
            file["dropped"].get(f"in_{split}", 0) for file in funnel.values() for split in SPLITS
        ),
    }


def without_names(ignored: dict[str, int]) -> dict[str, int]:
    """A sheet, a section, a column or a key may be named for a customer."""
    counts: Counter[str] = Counter()
    for kind, count in ignored.items():
        counts[_NAMED.sub(r"\1", kind)] += count
    return dict(counts)


class _Split:
    """One pass over a split, of which only counts and 64-bit hashes are kept."""

    def __init__(self, path: Path, language: Language) -> None:
        self.scripts = array("Q")  # for each dialogue, its texts
        self._casts = array("Q")  # likewise, with who says them
        self._prefixes = array("Q")  # each dialogue's beginnings, from two turns to all but one
        self._prefix_owners = array("q")
        self._exchanges = array("Q")  # every two turns in a row
        self._personas = array("Q")
        self._people = array("Q")
        self._presences: Counter[str] = Counter()
        self._lengths: Counter[int] = Counter()
        with open_table(path) as file:
            for batch in file.iter_batches(_BATCH_ROWS, columns=["profiles", "turns", "person"]):
                self._count(batch["turns"].flatten(), language)
                self._hash_dialogues(batch["turns"])
                self._personas.extend(_hash_personas(batch["profiles"].flatten()))
                people = batch["person"].unique().cast(pa.binary()).to_pylist()
                self._people.extend(map(xxh3_64_intdigest, filter(None, people)))

    def _count(self, turns: pa.StructArray, language: Language) -> None:
        self._presences.update(turns.field("presence").filter(turns.field("is_gold")).to_pylist())
        texts = turns.field("text")
        if language == "zh":
            lengths = pc.utf8_length(_unbroken(pc.replace_substring(texts, " ", "")))
        else:
            lengths = pc.list_value_length(pc.ascii_split_whitespace(texts))
        self._lengths.update(lengths.to_pylist())

    def _hash_dialogues(self, dialogues: pa.ListArray) -> None:
        turns = dialogues.flatten()
        texts = iter(_folded(_unbroken(turns.field("text"))))
        speakers = iter(turns.field("speaker").to_pylist())
        for length in dialogues.value_lengths().to_pylist():
            script = previous = 0
            for count, text in enumerate(islice(texts, length), 1):
                script = xxh3_64_intdigest(text, script)
                if count > 1:
                    self._exchanges.append(xxh3_64_intdigest(text, previous))
                previous = xxh3_64_intdigest(text)
                if 2 <= count < length:
                    self._prefixes.append(script)
                    self._prefix_owners.append(len(self.scripts))
            self.scripts.append(script)
            self._casts.append(xxh3_64_intdigest(bytes(islice(speakers, length)), script))

    def figures(self) -> dict[str, Any]:
        turns = self._lengths.total()
        lengths = np.repeat(list(self._lengths), list(self._lengths.values())) if turns else [0]
        return {
            "dialogues": len(self.scripts),
            "replies": self._presences.total(),
            "presence": {presence: self._presences[presence] for presence in PRESENCES},
            "mean_turns": turns / max(len(self.scripts), 1),
            "mean_turn_length": float(np.mean(lengths)),
            "p95_turn_length": int(np.percentile(lengths, 95, method="inverted_cdf")),
        }

    def overlap_with(self, other: "_Split") -> dict[str, float]:
        """How much of this split stands in the other; a dialogue under its closest likeness.

        Nothing here comes from the code that made the splits, so that it can show their faults.
        """
        exchanges = np.isin(self._exchanges, other._exchanges)
        equal = np.isin(self._casts, other._casts)
        same_texts = np.isin(self.scripts, other.scripts)
        extended = np.isin(self.scripts, other._prefixes)
        extended[np.asarray(self._prefix_owners)[np.isin(self._prefixes, other.scripts)]] = True
        return {
            "equal": int(equal.sum()),
            "swapped": int((same_texts & ~equal).sum()),
            "extended": int((extended & ~same_texts).sum()),
            "shared_personas": len(np.intersect1d(self._personas, other._personas)),
            "shared_people": len(np.intersect1d(self._people, other._people)),
            "shared_exchanges": int(exchanges.sum()),
            "exchange_share": float(exchanges.mean()),
        }


def _hash_personas(profiles: pa.StructArray) -> Iterator[int]:
    lists = [pc.binary_join(profiles.field(name), "\n") for name in ("interests", "sentences")]
    joined = pc.binary_join_element_wise(
        profiles.field("gender"), profiles.field("area"), *lists, "\n"
    )
    for persona in _folded(joined.unique()):
        if facts := persona.split():  # PersonaChat shuffles a persona's sentences
            yield xxh3_64_intdigest(b"\n".join(sorted(facts)))


def _unbroken(texts: pa.StringArray) -> pa.StringArray:
    return pc.replace_substring(texts, "\n", "")


def _folded(texts: pa.StringArray) -> list[bytes]:
    return pc.replace_substring(pc.utf8_lower(texts), " ", "").cast(pa.binary()).to_pylist()
