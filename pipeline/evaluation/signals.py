"""What a candidate's words say for it or against it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from ..records import Exchange, Generation, Language
from .claims import ClaimChecker
from .overlap import bag_f1, f1_bag, tokens


def add_word_signals(
    exchanges: Sequence[Exchange], generations: Sequence[Generation], language: Language
) -> list[Generation]:
    return [_with_signals(*pair, language) for pair in zip(exchanges, generations, strict=True)]


def _with_signals(exchange: Exchange, generation: Generation, language: Language) -> Generation:
    history = [turn.text for turn in exchange.history]
    # Each is a sample of the wording that the true reply is likely to have.
    references = {
        "agreement": [candidate.text for candidate in generation.candidates],
        "history_overlap": history,
    }
    bags = {name: [f1_bag(text, language) for text in own] for name, own in references.items()}
    said = {pair for text in history for pair in pairwise(tokens(text, language))}
    checker = ClaimChecker(exchange.robot, exchange.user, language)

    def signals(text: str) -> dict[str, float]:
        bag, pairs = f1_bag(text, language), list(pairwise(tokens(text, language)))
        overlaps = {name: fmean(bag_f1(bag, b) for b in own) for name, own in bags.items()}
        repetition = 1 - len(set(pairs) - said) / len(pairs) if pairs else 0.0
        return overlaps | {"repetition": repetition} | checker.signals(text)

    candidates = (replace(c, signals=c.signals | signals(c.text)) for c in generation.candidates)
    return replace(generation, candidates=tuple(candidates))
