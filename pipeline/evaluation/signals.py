"""What a candidate's words say for it or against it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from ..records import Exchange, Generation, Language
from .overlap import f1, tokens


def add_word_signals(
    exchanges: Sequence[Exchange], generations: Sequence[Generation], language: Language
) -> list[Generation]:
    return [_with_signals(*pair, language) for pair in zip(exchanges, generations, strict=True)]


def _with_signals(exchange: Exchange, generation: Generation, language: Language) -> Generation:
    texts = [candidate.text for candidate in generation.candidates]
    said = {pair for turn in exchange.history for pair in pairwise(tokens(turn.text, language))}

    def signals(text: str) -> dict[str, float]:
        pairs = list(pairwise(tokens(text, language)))
        return {
            "agreement": fmean(f1(text, other, language) for other in texts),
            "repetition": 1 - len(set(pairs) - said) / len(pairs) if pairs else 0.0,
        }

    candidates = (replace(c, signals=c.signals | signals(c.text)) for c in generation.candidates)
    return replace(generation, candidates=tuple(candidates))
