"""Paper 2's coarse negative sets: each content word's nearest Word2Vec neighbours."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors, Word2Vec

from ..records import Dialogue, Language
from .function_words import FUNCTION_WORDS
from .negative_table import Entry, build_table
from .settings import Word2VecSettings
from .words import split_words

_BLOCK_CELLS = 1 << 23  # similarities held at once


def word2vec_negatives(
    dialogues: Callable[[], Iterable[Dialogue]],
    language: Language,
    settings: Word2VecSettings,
    seed: int,
) -> pd.DataFrame:
    vectors = train_vectors(dialogues(), language, settings, seed)
    words = sorted(set(vectors.index_to_key) - FUNCTION_WORDS[language])
    return build_table(_nearest(words, vectors, settings))


def train_vectors(
    dialogues: Iterable[Dialogue], language: Language, settings: Word2VecSettings, seed: int
) -> KeyedVectors:
    model = Word2Vec(
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        seed=seed,
        workers=1,  # more are not repeatable
    )
    with TemporaryDirectory() as folder:
        # Segmented once, to a file that gensim reads each epoch without Python.
        corpus = Path(folder, "turns.txt")
        with corpus.open("w", encoding="utf-8", newline="\n") as file:
            for dialogue in dialogues:
                for turn in dialogue.turns:
                    if words := split_words(turn.text, language):
                        file.write(" ".join(words) + "\n")
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv):
            model.train(
                corpus_file=str(corpus),
                total_words=model.corpus_total_words,
                epochs=settings.epochs,
            )
    return model.wv


def _nearest(
    words: list[str], vectors: KeyedVectors, settings: Word2VecSettings
) -> Iterator[Entry]:
    if len(words) < 2:
        return
    units = vectors.get_normed_vectors()[[vectors.get_index(word) for word in words]]
    block_rows = max(1, _BLOCK_CELLS // len(words))
    for first in range(0, len(words), block_rows):
        similarities = units[first : first + block_rows] @ units.T
        np.fill_diagonal(similarities[:, first:], -np.inf)
        for word, row in zip(words[first : first + block_rows], similarities, strict=True):
            close = np.flatnonzero(row >= settings.min_similarity)
            if len(close) > settings.neighbours:
                close = close[np.argpartition(-row[close], settings.neighbours)]
            for index in sorted(close[: settings.neighbours], key=lambda i: (-row[i], i)):
                yield Entry(word, words[index], True, "neighbour", round(float(row[index]), 4))
