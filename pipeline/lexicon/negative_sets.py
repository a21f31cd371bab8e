"""Paper 2's refined negative sets: ConceptNet removes safe neighbours and adds antonyms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from ..records import Language
from .assertions import Assertion
from .conceptnet import read_edges
from .negative_table import Entry, build_table
from .numerals import numeral_value
from .settings import ConceptNetSettings
from .stems import lemma, stem
from .words import normalise

# What an edge's end is to its start, and its start to its end.
_REASONS = {
    "FormOf": ("form", "form"),
    "Synonym": ("synonym", "synonym"),
    "Antonym": ("antonym", "antonym"),
    "IsA": ("hypernym", "hyponym"),
}
# The first that holds decides. ConceptNet lists man and woman both as antonyms and under IsA.
_PRECEDENCE = ("form", "numeral", "synonym", "antonym", "hypernym", "hyponym")

_Links = dict[str, float | None]  # each reason that holds for a pair, with its heaviest edge


def apply_conceptnet(
    table: pd.DataFrame, database: Path, language: Language, settings: ConceptNetSettings
) -> pd.DataFrame:
    """Every row of the Word2Vec table, kept or removed, and then each word's antonyms."""
    neighbours: dict[str, dict[str, float]] = defaultdict(dict)
    for word, negative, similarity in table[["word", "negative", "similarity"]].to_numpy():
        neighbours[word][negative] = similarity
    vocabulary = sorted({*table["word"], *table["negative"]})
    edges = [
        Assertion(relation, normalise(start, language), normalise(end, language), weight)
        for relation, start, end, weight in read_edges(database, language)
        if relation != "Antonym" or weight >= settings.min_antonym_weight
    ]
    links = _link_words(edges, _words_by_term(vocabulary, edges, language))
    return build_table(
        entry
        for word in vocabulary
        for entry in _entries(word, neighbours[word], links[word], language)
    )


def _words_by_term(
    vocabulary: list[str], edges: Iterable[Assertion], language: Language
) -> dict[str, set[str]]:
    """The words that a term's edges hold for: itself and its inflected forms."""
    words, known = defaultdict(set), set(vocabulary)
    for word in vocabulary:
        words[word].add(word)
        words[lemma(word, language)].add(word)
    for edge in edges:
        if edge.relation == "FormOf" and edge.start in known:
            words[edge.end].add(edge.start)
    return words


def _link_words(
    edges: Iterable[Assertion], words: dict[str, set[str]]
) -> dict[str, dict[str, _Links]]:
    links: dict[str, dict[str, _Links]] = defaultdict(lambda: defaultdict(dict))
    for edge in sorted(edges, key=lambda edge: edge.weight):  # so that the heaviest stays
        forward, backward = _REASONS[edge.relation]
        for start in words.get(edge.start, ()):
            for end in words.get(edge.end, ()):
                links[start][end][forward] = links[end][start][backward] = edge.weight
    return links


def _entries(
    word: str, neighbours: dict[str, float], links: dict[str, _Links], language: Language
) -> Iterator[Entry]:
    antonyms = {other for other, reasons in links.items() if "antonym" in reasons}
    for other in [*neighbours, *sorted(antonyms - {word, *neighbours})]:
        reasons = _spelling_links(word, other, language) | links.get(other, {})
        reason = next((reason for reason in _PRECEDENCE if reason in reasons), "neighbour")
        kept = reason in ("neighbour", "antonym")
        yield Entry(word, other, kept, reason, neighbours.get(other), reasons.get(reason))


def _spelling_links(word: str, other: str, language: Language) -> _Links:
    if stem(word, language) == stem(other, language):
        return {"form": None}
    value = numeral_value(word)
    return {"numeral": None} if value is not None and value == numeral_value(other) else {}
