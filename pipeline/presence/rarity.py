"""How rare each content word is among the training turns."""

import math
from collections import Counter
from collections.abc import Iterable

from ..lexicon.stems import content_stems
from ..lexicon.words import split_words
from ..records import Language


class Rarity:
    def __init__(self, texts: Iterable[str], language: Language) -> None:
        self._total = 0
        self._counts: Counter[str] = Counter()
        for text in texts:
            self._total += 1
            self._counts.update(content_stems(split_words(text, language), language))

    def __getitem__(self, word_stem: str) -> float:
        """Inverse document frequency in nats: 4.6 for a word in one turn of a hundred."""
        return math.log((self._total + 1) / (self._counts[word_stem] + 1))
