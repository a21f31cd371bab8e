"""How much of a reply's wording the gold reply shares, as counts that can be summed."""

import math
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from ..records import Language

_PUNCTUATION_TO_SPACES = str.maketrans(string.punctuation, " " * len(string.punctuation))
_LOOKALIKES = "´ʼ−\ufeff\u200b"  # typed for an apostrophe, a dash or nothing, yet no punctuation
_ARTICLES = re.compile(r"\b(a|an|the)\b")


def tokens(text: str, language: Language) -> list[str]:
    """English words or Chinese characters, in lower case and without punctuation."""
    if language == "zh":
        return [character for character in text.lower() if character.isalnum()]
    if not text.isascii():
        text = "".join(" " if _is_punctuation(character) else character for character in text)
    return text.lower().translate(_PUNCTUATION_TO_SPACES).split()


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character).startswith("P") or character in _LOOKALIKES


def f1(reply: str, gold: str, language: Language) -> float:
    return bag_f1(f1_bag(reply, language), f1_bag(gold, language))


def f1_bag(text: str, language: Language) -> Counter[str]:
    """The unigrams that F1 counts; in English without articles, as ConvAI2 scores it."""
    words = tokens(text, language)
    return Counter(_ARTICLES.sub(" ", " ".join(words)).split() if language == "en" else words)


def bag_f1(said: Counter[str], wanted: Counter[str]) -> float:
    shared = _shared(said, wanted)
    return 2 * shared / (said.total() + wanted.total()) if shared else 0.0


class BleuCounts(NamedTuple):
    """In words, or characters for Chinese."""

    length: int
    gold_length: int
    unigram_matches: int
    unigrams: int
    bigram_matches: int
    bigrams: int


def bleu_counts(reply: str, gold: str, language: Language) -> BleuCounts:
    said, wanted = tokens(reply, language), tokens(gold, language)
    # nltk counts at least one n-gram for each reply.
    return BleuCounts(
        len(said),
        len(wanted),
        _shared(Counter(said), Counter(wanted)),
        max(1, len(said)),
        _shared(Counter(pairwise(said)), Counter(pairwise(wanted))),
        max(1, len(said) - 1),
    )


def distinct(replies: Iterable[str], language: Language) -> float:
    """Paper 1's eq. 38; NaN if the replies have no word."""
    words = [tokens(reply, language) for reply in replies]
    unigrams = {word for reply in words for word in reply}
    bigrams = {pair for reply in words for pair in pairwise(reply)}
    return (len(unigrams) + len(bigrams)) / (2 * sum(map(len, words)) or math.nan)


def _shared(first: Counter[Any], second: Counter[Any]) -> int:
    return sum(min(first[item], second[item]) for item in first.keys() & second.keys())
