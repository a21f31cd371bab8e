"""Text as normalised words, each with its place in the original text."""

import re
from typing import NamedTuple

from ..records import Language
from . import chinese

# Letters and digits, joined by the marks inside "don't", "3.5" and "1,000".
_ENGLISH_WORD = re.compile(r"[^\W_]+(?:(?:['’](?=[^\W\d_])|(?<=\d)[.,](?=\d))[^\W_]+)*")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Word(NamedTuple):
    text: str  # normalised
    start: int  # character offsets in the original text
    end: int


def normalise(text: str, language: Language) -> str:
    """Lower case, in Simplified characters for Chinese. Every character keeps its offset."""
    # "İ" is the one letter whose lower case is two characters long.
    text = text.replace("İ", "i").lower().replace("’", "'")
    return chinese.simplify(text) if language == "zh" else text


def split_words(text: str, language: Language) -> list[str]:
    """The normalised words of a text, without punctuation or spaces."""
    text = normalise(text, language)
    if language == "en":
        return _ENGLISH_WORD.findall(text)
    return list(filter(_LETTER_OR_DIGIT.search, chinese.segment(text)))


def find_words(text: str, language: Language) -> list[Word]:
    normalised, words, end = normalise(text, language), [], 0
    for word in split_words(text, language):
        start = normalised.index(word, end)
        end = start + len(word)
        words.append(Word(word, start, end))
    return words
