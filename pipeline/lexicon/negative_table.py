"""The negative word sets as a table that people can read. Light enough for training to import."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ..errors import InputError


class Entry(NamedTuple):
    word: str
    negative: str
    kept: bool
    reason: str
    similarity: float | None = None  # Word2Vec's cosine
    weight: float | None = None  # of the ConceptNet edge that decided


_COLUMNS = dict(zip(Entry._fields, (str, str, bool, str, float, float), strict=True))


def build_table(entries: Iterable[Entry]) -> pd.DataFrame:
    return pd.DataFrame(list(entries), columns=list(_COLUMNS)).astype(_COLUMNS)


def write_table(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, sep="\t", index=False, lineterminator="\n")


def read_table(path: Path) -> pd.DataFrame:
    try:
        return pd.read_csv(
            path,
            sep="\t",
            usecols=list(_COLUMNS),
            dtype=_COLUMNS,
            keep_default_na=False,  # "null" and "nan" are words
            na_values={"similarity": [""], "weight": [""]},
        )
    except ValueError as error:
        raise InputError(f"{path}: not a table of negative words: {error}") from error


def negative_sets(table: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """Each word's kept negatives, in the table's order."""
    sets: dict[str, tuple[str, ...]] = {}
    kept = table[table["kept"]]
    for word, negative in zip(kept["word"].tolist(), kept["negative"].tolist(), strict=True):
        sets[word] = (*sets.get(word, ()), negative)
    return sets
