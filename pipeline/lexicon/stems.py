"""What the forms of a word have in common. Chinese words have one form."""

from collections.abc import Iterable
from functools import lru_cache

import simplemma
from nltk.stem.snowball import EnglishStemmer

from ..records import Language
from .function_words import FUNCTION_WORDS

_SNOWBALL = EnglishStemmer()


def lemma(word: str, language: Language) -> str:
    """The dictionary form: "children" gives "child"."""
    if language == "zh":
        return word
    return simplemma.lemmatize(word.removesuffix("'s") or word, "en").lower()


@lru_cache(maxsize=1 << 18)
def stem(word: str, language: Language) -> str:
    """A key that irregular forms share too: "swam", "swims" and "swimming" give "swim"."""
    return word if language == "zh" else _SNOWBALL.stem(lemma(word, language))


def content_stems(words: Iterable[str], language: Language) -> set[str]:
    return {stem(word, language) for word in set(words) - FUNCTION_WORDS[language]}
