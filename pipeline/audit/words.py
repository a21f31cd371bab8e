"""A word's negative set: each pair, why it is kept or removed, and who trained with it."""

from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..lexicon.function_words import FUNCTION_WORDS
from ..lexicon.negative_table import read_table
from ..lexicon.words import normalise
from ..records import Language
from .files import RunFiles

FORMAT_VERSION = 1


@dataclass(frozen=True)
class NegativeSet:
    source: str
    rows: int  # of the whole table
    pairs: list[dict[str, Any]]
    negative_of: list[str]  # the words in whose place this one is pushed down
    trained: list[str]
    stale: list[str]  # set to use this table, but trained with another


@dataclass(frozen=True)
class WordLineage:
    format: int
    word: str
    is_function_word: bool
    sets: list[NegativeSet]
    missing: list[str]


def trace_word(word: str, language: Language, files: RunFiles) -> WordLineage:
    word = normalise(word.strip(), language)
    present = [source for source, path in files.negatives.items() if files.has(path)]
    if not present:
        raise InputError(
            f"{files.missing[0]} is missing; `dvc pull` fetches it, or `dvc repro` makes it"
        )
    sets = [_negative_set(word, source, files) for source in present]
    return WordLineage(FORMAT_VERSION, word, word in FUNCTION_WORDS[language], sets, files.missing)


def _negative_set(word: str, source: str, files: RunFiles) -> NegativeSet:
    path = files.negatives[source]
    table = read_table(path)
    pairs = table[table["word"] == word].drop(columns="word").astype(object)
    users = {n: m for n, m in files.models().items() if files.negatives_of.get(n) == source}
    current = [name for name, own in users.items() if files.sha256(path) in own["data"].values()]
    return NegativeSet(
        source,
        len(table),
        pairs.where(pairs.notna(), None).to_dict("records"),
        table[(table["negative"] == word) & table["kept"]]["word"].tolist(),
        trained=[name for name in current if _is_penalised(users[name])],
        stale=[name for name in users if name not in current],
    )


def _is_penalised(provenance: dict[str, Any]) -> bool:
    """A generator is handed its table even when its loss gives it no weight."""
    models = (value for key, value in provenance["params"].items() if key.endswith(".model"))
    return any(model.get("unlikelihood_weight") for model in models)
