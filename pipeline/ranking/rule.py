"""Choosing one candidate by its stored scores: paper 1's eq. 32, or a weighted sum of signals."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..errors import require_format
from ..records import Candidate

FORMAT_VERSION = 2
PAPER_WEIGHT = 0.3
FORCED_SIGNAL = "obedience"  # the tuning set is unforced, so this one cannot be fitted
MATCHER_SIGNALS = ("responsiveness", "grounding", FORCED_SIGNAL)
SIGNALS = (
    *("likelihood", "relevance", *MATCHER_SIGNALS),
    *("history_overlap", "repetition", "echo"),
    *("inventions", "borrowings", "reversals"),
)
# Without a floor, a weight above 0 would reward the least relevant candidate without limit.
_MIN_LOG_RELEVANCE = math.log(1e-4)


@dataclass(frozen=True)
class Rule:
    cmim_weight: float
    length_penalty: float
    weights: Mapping[str, float] = field(default_factory=dict)  # if any, in place of eq. 32
    format: int = FORMAT_VERSION

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Rule":
        rule = cls(stored["cmim_weight"], stored["length_penalty"], stored.get("weights", {}))
        if "format" in stored:
            require_format("a selection rule", stored["format"], FORMAT_VERSION)
        elif rule.cmim_weight and rule.length_penalty:
            # Format 1 divided the first term alone by the length, as a weighted sum does.
            return cls(0.0, rule.length_penalty, rule.terms)
        return rule

    @cached_property
    def terms(self) -> Mapping[str, float]:
        """Each signal that counts, with its weight."""
        weights = self.weights or {"likelihood": 1.0, "relevance": -self.cmim_weight}
        return {name: weight for name, weight in weights.items() if weight}

    def without(self, name: str) -> "Rule":
        """Without a signal other than the likelihood."""
        if not self.weights:
            return replace(self, cmim_weight=0.0)
        return replace(self, weights={**self.weights, name: 0.0})

    def signal(self, candidate: Candidate, name: str) -> float:
        """Zero for one that the candidate lacks."""
        if name == "likelihood":
            return candidate.log_prob / candidate.length**self.length_penalty
        if name == "relevance":
            return max(candidate.relevance or 0.0, _MIN_LOG_RELEVANCE)
        return candidate.signals.get(name, 0.0)

    def score(self, candidate: Candidate) -> float:
        if self.weights:
            return sum(weight * self.signal(candidate, name) for name, weight in self.terms.items())
        # Eq. 32. Its weight is relative to the raw log-probability, so the length divides both.
        cmim = candidate.log_prob - self.cmim_weight * self.signal(candidate, "relevance")
        return cmim / candidate.length**self.length_penalty

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        return max(candidates, key=self.score)

    @property
    def formula(self) -> str:
        by_length = f" / length^{self.length_penalty:g}"
        is_cmim = self.cmim_weight and not self.weights
        names = {"likelihood": "log_prob" if is_cmim else f"log_prob{by_length}"}
        parts = (
            f"{'-' if weight < 0 else '+'} {f'{abs(weight):g} * ' * (abs(weight) != 1)}"
            + names.get(name, name)
            for name, weight in self.terms.items()
        )
        total = " ".join(parts).removeprefix("+ ")
        return f"({total}){by_length}" if is_cmim else total


LIKELIEST = Rule(cmim_weight=0.0, length_penalty=0.0)
