"""What a candidate's words say for it or against it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..evaluation.overlap import bag_f1, f1_bag, tokens
from ..records import Exchange, Generation, Language
from .claims import ClaimChecker

_SILENT_TURNS = 4  # added to the history, since a turn or two say little of a dialogue's wording
_ECHO_F1 = 0.5  # an answer may well share that much with its question


def add_word_signals(
    exchanges: Sequence[Exchange], generations: Sequence[Generation], language: Language
) -> list[Generation]:
    return [_with_signals(*pair, language) for pair in zip(exchanges, generations, strict=True)]


def _with_signals(exchange: Exchange, generation: Generation, language: Language) -> Generation:
    history = [f1_bag(turn.text, language) for turn in exchange.history]
    said = {pair for turn in exchange.history for pair in pairwise(tokens(turn.text, language))}
    checker = ClaimChecker(exchange.robot, exchange.user, language)

    def signals(text: str) -> dict[str, float]:
        bag, pairs = f1_bag(text, language), list(pairwise(tokens(text, language)))
        overlaps = [bag_f1(bag, turn) for turn in history]
        return {
            "history_overlap": sum(overlaps) / (len(overlaps) + _SILENT_TURNS),
            "repetition": 1 - len(set(pairs) - said) / len(pairs) if pairs else 0.0,
            "echo": max(0.0, overlaps[-1] - _ECHO_F1),
            **checker.signals(text),
        }

    candidates = (replace(c, signals=c.signals | signals(c.text)) for c in generation.candidates)
    return replace(generation, candidates=tuple(candidates))
