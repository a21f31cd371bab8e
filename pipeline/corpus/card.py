"""The figures of the data card: sizes, labels and lengths of the splits, and their overlap."""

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


class _Split:
    """One pass over a split, of which only counts and 64-bit hashes are kept."""

    def __init__(self, path: Path, language: Language) -> None:
        self.scripts = array("Q")  # for each dialogue, its texts
        self._casts = array("Q")  # likewise, with who says them
        self._prefixes = array("Q")  # each dialogue's beginnings, from two turns to all but one
        self._prefix_owners = array("q")
        self._personas: set[int] = set()
        self._presences: Counter[str] = Counter()
        self._lengths: Counter[int] = Counter()
        with open_table(path) as file:
            for batch in file.iter_batches(_BATCH_ROWS, columns=["profiles", "turns"]):
                self._count(batch["turns"].flatten(), language)
                self._hash_dialogues(batch["turns"])
                self._personas.update(_hash_personas(batch["profiles"].flatten()))

    def _count(self, turns: pa.StructArray, language: Language) -> None:
        self._presences.update(turns.field("presence").filter(turns.field("is_gold")).to_pylist())
        texts = turns.field("text")
        spaces = pc.count_substring(texts, " ").to_numpy()
        lengths = pc.utf8_length(texts).to_numpy() - spaces if language == "zh" else spaces + 1
        self._lengths.update(lengths.tolist())

    def _hash_dialogues(self, dialogues: pa.ListArray) -> None:
        turns = dialogues.flatten()
        texts = iter(_folded(turns.field("text")))
        speakers = iter(turns.field("speaker").to_pylist())
        for length in dialogues.value_lengths().to_pylist():
            script = 0
            for count, text in enumerate(islice(texts, length), 1):
                script = xxh3_64_intdigest(text, script)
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

    def overlap_with(self, other: "_Split") -> dict[str, int]:
        """How many dialogues of this split stand in the other, each under its closest likeness."""
        equal = np.isin(self._casts, other._casts)
        same_texts = np.isin(self.scripts, other.scripts)
        extended = np.isin(self.scripts, other._prefixes)
        extended[np.asarray(self._prefix_owners)[np.isin(self._prefixes, other.scripts)]] = True
        return {
            "equal": int(equal.sum()),
            "swapped": int((same_texts & ~equal).sum()),
            "extended": int((extended & ~same_texts).sum()),
            "shared_personas": len(self._personas & other._personas),
        }


def _hash_personas(profiles: pa.StructArray) -> Iterator[int]:
    lists = [pc.binary_join(profiles.field(name), "\n") for name in ("interests", "sentences")]
    joined = pc.binary_join_element_wise(
        profiles.field("gender"), profiles.field("area"), *lists, "\n"
    )
    for persona in _folded(joined.unique()):
        if facts := persona.split():  # PersonaChat shuffles a persona's sentences
            yield xxh3_64_intdigest(b"\n".join(sorted(facts)))


def _folded(texts: pa.StringArray) -> list[bytes]:
    return pc.replace_substring(pc.utf8_lower(texts), " ", "").cast(pa.binary()).to_pylist()
