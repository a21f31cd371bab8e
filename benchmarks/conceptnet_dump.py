"""A seeded stand-in for ConceptNet's dump, for timing the import at any size.

The shares are estimates. An extract with nearly all English antonyms, 30% of IsA and 9% of synonyms
scales up to about 510,000 such edges; FormOf is assumed to add 380,000. That is 2.6% of 34M rows.
"""

import gzip
import random
from pathlib import Path

_WANTED_SHARE = 0.026  # of rows, which pass the English filter
_WANTED_RELATIONS = {"FormOf": 380, "Synonym": 265, "IsA": 225, "Antonym": 20}
_OTHER_RELATIONS = {
    "ExternalURL": 28, "RelatedTo": 26, "Synonym": 19, "FormOf": 12, "DerivedFrom": 5,
    "HasContext": 4, "EtymologicallyRelatedTo": 3, "IsA": 2, "Antonym": 1,
}  # fmt: skip
_LANGUAGES = {"en": 30, "fr": 22, "de": 9, "it": 9, "es": 8, "la": 7, "ja": 6, "ru": 6, "zh": 3}
_PHRASE_SHARE = 0.15  # of terms
_CHUNK_ROWS = 10_000
_FILLER_CHUNKS = 8
_SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in "aeiou"]


def write_dump(path: Path, rows: int) -> None:
    """Rows that the filter drops are compressed once and repeated; the rest are all drawn anew."""
    rng = random.Random(0)
    wanted_rows = round(_CHUNK_ROWS * _WANTED_SHARE)
    fillers = [_chunk(rng, _CHUNK_ROWS - wanted_rows, False) for _ in range(_FILLER_CHUNKS)]
    whole_chunks, rest = divmod(rows, _CHUNK_ROWS)
    wanted_rest = round(rest * _WANTED_SHARE)
    with path.open("wb") as file:  # gzip members in a row are one gzip file
        for _ in range(whole_chunks):
            file.write(rng.choice(fillers) + _chunk(rng, wanted_rows, True))
        file.write(_chunk(rng, rest - wanted_rest, False) + _chunk(rng, wanted_rest, True))


def _chunk(rng: random.Random, rows: int, wanted: bool) -> bytes:
    relations = _draw(rng, _WANTED_RELATIONS if wanted else _OTHER_RELATIONS, rows)
    lines = []
    for relation, start, end in zip(
        relations, _draw(rng, _LANGUAGES, rows), _draw(rng, _LANGUAGES, rows), strict=True
    ):
        if wanted:
            start = end = "en"
        elif start == end == "en" and relation in _WANTED_RELATIONS:
            start = "fr"
        lines.append(_row(relation, f"/c/{start}/{_term(rng)}/n", f"/c/{end}/{_term(rng)}"))
    return gzip.compress("".join(sorted(lines)).encode(), compresslevel=6, mtime=0)


def _draw(rng: random.Random, weights: dict[str, int], count: int) -> list[str]:
    return rng.choices(list(weights), list(weights.values()), k=count)


def _term(rng: random.Random) -> str:
    word = "".join(rng.choices(_SYLLABLES, k=3))
    return f"{word}_{rng.choice(_SYLLABLES)}" if rng.random() < _PHRASE_SHARE else word


def _row(relation: str, start: str, end: str) -> str:
    return (
        f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t"
        '{"dataset": "/d/wiktionary/en", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
        '"/s/resource/wiktionary/en", "process": "/s/process/wikiparsec/2"}], "weight": 1.0}\n'
    )
