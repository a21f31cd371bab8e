"""Word2Vec over token ids, which the GRU baseline's embeddings start from."""

from collections.abc import Iterable, Sequence
from tempfile import TemporaryFile

import numpy as np

_WINDOW, _EPOCHS = 5, 5


def learn_token_vectors(
    sequences: Iterable[Sequence[int]], vocabulary: int, width: int, seed: int
) -> np.ndarray:
    """[vocabulary, width], at unit variance. A token that never occurs gets a random vector."""
    from gensim.models.word2vec import LineSentence, Word2Vec  # no other generator waits for it

    with TemporaryFile() as file:
        file.writelines(" ".join(map(str, ids)).encode() + b"\n" for ids in sequences)
        learnt = Word2Vec(
            LineSentence(file),
            vector_size=width,
            window=_WINDOW,
            min_count=1,
            epochs=_EPOCHS,
            seed=seed,
            workers=1,  # gensim repeats itself only so
        ).wv
    vectors = np.random.default_rng(seed).standard_normal((vocabulary, width), np.float32)
    centred = learnt.vectors - learnt.vectors.mean(0)
    vectors[list(map(int, learnt.index_to_key))] = centred / centred.std()
    return vectors
