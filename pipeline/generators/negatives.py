"""Negative words as tokens to penalise (paper 2, eq. 2)."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec.structs import replace

from ..engine.modeling.codec import Codec, spaced
from ..records import Dialogue
from .inputs import EncodedDialogue

# Each word of a text, normalised, with its start and end.
WordFinder = Callable[[str], Iterable[tuple[str, int, int]]]


class NegativeMarker:
    def __init__(
        self, sets: Mapping[str, Sequence[str]], codec: Codec, find_words: WordFinder
    ) -> None:
        self.sets, self.codec, self.find_words = sets, codec, find_words
        words = sorted({word for negatives in sets.values() for word in negatives})
        # Sets are in lower case, and "Leeds" competes with "Boston", not with "boston".
        spellings = [*words, *map(str.capitalize, words)]
        self._pieces = dict(zip(spellings, codec.encode(spellings), strict=True))

    def mark(self, dialogue: Dialogue, encoded: EncodedDialogue) -> EncodedDialogue:
        held = [
            {word for word, _, _ in self.find_words(profile.text)} for profile in dialogue.profiles
        ]
        negatives: list[list[int]] = [[] for _ in dialogue.turns]
        pieces = self.codec.pieces([dialogue.turns[reply].text for reply in encoded.replies])
        for reply, encoding in zip(encoded.replies, pieces, strict=True):
            turn = dialogue.turns[reply]
            targets = encoded.targets(reply)
            shift = len(spaced(turn.text)) - len(turn.text)
            token_ends = [end - shift for _, end in encoding.offsets]
            penalised = set()
            for word, start, _ in self.find_words(turn.text):
                first = bisect_right(token_ends, start)
                for negative in self.sets.get(word, ()):
                    if negative not in held[turn.speaker]:
                        spelling = negative.capitalize() if turn.text[start].isupper() else negative
                        penalised.add(_first_difference(targets, first, self._pieces[spelling]))
            negatives[reply] = [part for pair in sorted(penalised - {()}) for part in pair]
        return replace(encoded, negatives=negatives)


def _first_difference(targets: Sequence[int], start: int, pieces: Sequence[int]) -> tuple[int, ...]:
    """Where the pieces first leave the gold tokens, and with which piece; empty if nowhere."""
    for index, (gold, piece) in enumerate(zip(targets[start:], pieces, strict=False), start):
        if gold != piece:
            return index, piece
    return ()
