"""Negative words as tokens to penalise (paper 2, eq. 2)."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from ..engine.modeling.codec import Codec
from ..records import Dialogue
from .inputs import EncodedDialogue

# Each word of a text, normalised, with its start and end.
WordFinder = Callable[[str], Iterable[tuple[str, int, int]]]


class NegativeMarker:
    def __init__(
        self, sets: Mapping[str, Sequence[str]], codec: Codec, find_words: WordFinder
    ) -> None:
        self.sets, self.codec, self.find_words = sets, codec, find_words
        self._pieces = cache(codec.word_after)

    def mark(self, dialogue: Dialogue, encoded: EncodedDialogue) -> EncodedDialogue:
        held = [
            {word for word, _, _ in self.find_words(profile.text)} for profile in dialogue.profiles
        ]
        negatives: list[list[int]] = [[] for _ in dialogue.turns]
        ends = self.codec.token_ends([dialogue.turns[reply].text for reply in encoded.replies])
        for reply, token_ends in zip(encoded.replies, ends, strict=True):
            turn = dialogue.turns[reply]
            targets = encoded.targets(reply)
            penalised = set()
            for word, start, _ in self.find_words(turn.text):
                first = bisect_right(token_ends, start)
                for negative in self.sets.get(word, ()):
                    if negative not in held[turn.speaker]:
                        # Sets are in lower case, and "Leeds" competes with "Boston", not "boston".
                        spelling = negative.capitalize() if turn.text[start].isupper() else negative
                        pieces = self._pieces(turn.text[start - 1 : start], spelling)
                        penalised.add(_first_difference(targets, first, pieces))
            negatives[reply] = [part for pair in sorted(penalised - {()}) for part in pair]
        return replace(encoded, negatives=negatives)


def _first_difference(targets: Sequence[int], start: int, pieces: Sequence[int]) -> tuple[int, ...]:
    """Where the pieces first leave the gold tokens, and with which piece; empty if nowhere."""
    for index, (gold, piece) in enumerate(zip(targets[start:], pieces, strict=False), start):
        if gold != piece:
            return index, piece
    return ()
