"""Choosing one candidate by its stored scores (paper 1, eq. 32)."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

from ..records import Candidate, Exchange, Generation, Language
from . import overlap
from .settings import SelectionSettings

PAPER_WEIGHT = 0.3
# Without a floor, a weight above 0 would reward the least relevant candidate without limit.
_MIN_LOG_RELEVANCE = math.log(1e-4)


class Rule(NamedTuple):
    cmim_weight: float
    length_penalty: float

    def score(self, candidate: Candidate) -> float:
        likelihood = candidate.log_prob / candidate.length**self.length_penalty
        return likelihood - self.cmim_weight * max(candidate.relevance or 0.0, _MIN_LOG_RELEVANCE)

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        return max(candidates, key=self.score)


def settle_rule(
    generations: Mapping[str, Generation],
    sets: Mapping[str, Sequence[Exchange]],
    settings: SelectionSettings,
    cmim: bool,
    language: Language,
) -> tuple[Rule, list[dict[str, Any]]]:
    """The rule, fitted on the tuning set where the settings leave it open; and the weight sweep."""
    f1 = cache(overlap.f1)

    def mean_f1(rule: Rule, name: str) -> float:
        return fmean(
            f1(rule.choose(generations[e.id].candidates).text, e.reply.text, language)
            for e in sets[name]
        )

    def options(value: float | str, choices: Sequence[float]) -> list[float]:
        return sorted(choices, key=abs) if isinstance(value, str) else [value]  # ties go to least

    weights = options(settings.cmim_weight, settings.cmim_weight_choices) if cmim else [0.0]
    penalties = options(settings.length_penalty, settings.length_penalty_choices)
    rules = (Rule(weight, penalty) for weight in weights for penalty in penalties)
    rule = max(rules, key=lambda rule: mean_f1(rule, "tuning"))
    swept = sorted({0.0, PAPER_WEIGHT, rule.cmim_weight, *settings.cmim_weight_choices})
    sweep = [
        {"weight": weight}
        | {name: mean_f1(rule._replace(cmim_weight=weight), name) for name in sets}
        for weight in (swept if cmim else ())
    ]
    return rule, sweep
