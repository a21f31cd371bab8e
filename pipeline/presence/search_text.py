"""A reply prepared for searching. Chinese is segmented only once a phrase's characters occur."""

import re
from collections.abc import Iterator
from functools import cached_property

from ..lexicon.stems import stem
from ..lexicon.words import Word, find_words, normalise, split_words
from ..records import Language

_NOT_IN_WORDS = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.!?;。！？；…]")
_CLAUSE_START = re.compile(r".*[^\w\s]", re.DOTALL)


def search_key(text: str, language: Language) -> str:
    """A text can hold a phrase only if its key holds the phrase's key."""
    if language == "zh":
        return _NOT_IN_WORDS.sub("", normalise(text, language))
    return f" {' '.join([stem(word, language) for word in split_words(text, language)])} "


class SearchText:
    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.key = search_key(text, language)

    @cached_property
    def normalised(self) -> str:
        return normalise(self.text, self.language)

    @cached_property
    def words(self) -> list[Word]:
        return find_words(self.text, self.language)

    @cached_property
    def stems(self) -> list[str]:
        return [stem(word.text, self.language) for word in self.words]

    def find(self, key: str) -> Iterator[range]:
        """The positions of the words of each occurrence of a phrase, given its search key."""
        phrase = key.replace(" ", "")
        # jieba keeps "北京人" and "看电影" whole. One character inside a word proves nothing.
        may_be_part = self.language == "zh" and len(phrase) > 1 and not phrase.isascii()
        for first, joined in enumerate(self.stems):
            end = first + 1
            while end < len(self.stems) and joined != phrase and phrase.startswith(joined):
                joined, end = joined + self.stems[end], end + 1
            if joined == phrase or (may_be_part and phrase in self.stems[first]):
                yield range(first, end)

    def positions_of(self, start: int, end: int) -> range:
        """The words that a stretch of characters touches."""
        first = sum(word.end <= start for word in self.words)
        return range(first, sum(word.start < end for word in self.words))

    def clause_before(self, offset: int) -> str:
        """The text between a character and the last punctuation before it, without spaces."""
        marked = _CLAUSE_START.match(self.normalised, 0, offset)
        return "".join(self.normalised[marked.end() if marked else 0 : offset].split())

    def quote(self, positions: range) -> str:
        return self.text[self.words[positions[0]].start : self.words[positions[-1]].end]

    def sentence_around(self, position: int) -> range:
        first = last = position
        while first > 0 and not _SENTENCE_END.search(self.marks_after(first - 1)):
            first -= 1
        while last + 1 < len(self.words) and not _SENTENCE_END.search(self.marks_after(last)):
            last += 1
        return range(first, last + 1)

    def marks_after(self, position: int) -> str:
        """The punctuation between a word and the next."""
        end = self.words[position + 1].start if position + 1 < len(self.words) else None
        return self.text[self.words[position].end : end].strip()
