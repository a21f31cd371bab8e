"""Choosing one candidate by its stored scores: paper 1's eq. 32, or a weighted sum of signals."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..records import Candidate

PAPER_WEIGHT = 0.3
FORCED_SIGNAL = "obedience"  # the tuning set is unforced, so this one cannot be fitted
SIGNALS = (
    *("likelihood", "relevance", "responsiveness", "grounding", FORCED_SIGNAL),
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

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Rule":
        return cls(stored["cmim_weight"], stored["length_penalty"], stored.get("weights", {}))

    @cached_property
    def terms(self) -> Mapping[str, float]:
        """Each signal that counts, with its weight."""
        weights = self.weights or {"likelihood": 1.0, "relevance": -self.cmim_weight}
        return {name: weight for name, weight in weights.items() if weight}

    def without(self, name: str) -> "Rule":
        return replace(self, weights={**self.terms, name: 0.0})

    def signal(self, candidate: Candidate, name: str) -> float:
        """Zero for one that the candidate lacks."""
        if name == "likelihood":
            return candidate.log_prob / candidate.length**self.length_penalty
        if name == "relevance":
            return max(candidate.relevance or 0.0, _MIN_LOG_RELEVANCE)
        return candidate.signals.get(name, 0.0)

    def score(self, candidate: Candidate) -> float:
        return sum(weight * self.signal(candidate, name) for name, weight in self.terms.items())

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        return max(candidates, key=self.score)

    @property
    def formula(self) -> str:
        names = {"likelihood": f"log_prob / length^{self.length_penalty:g}"}
        parts = (
            f"{'-' if weight < 0 else '+'} {f'{abs(weight):g} * ' * (abs(weight) != 1)}"
            + names.get(name, name)
            for name, weight in self.terms.items()
        )
        return " ".join(parts).removeprefix("+ ")


LIKELIEST = Rule(cmim_weight=0.0, length_penalty=0.0)
