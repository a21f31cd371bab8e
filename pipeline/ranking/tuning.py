"""Settling a rule on the tuning set, which comes from dev."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Any

import numpy as np

from ..evaluation import overlap
from ..records import Exchange, Generation, Language
from .rule import PAPER_WEIGHT, Rule
from .settings import SelectionSettings

_POINTS = 100  # a fitted score is in points of F1
_DIGITS = 3  # so that the rule in use is the one that is stored


class Tuner:
    def __init__(
        self,
        generations: Mapping[str, Generation],
        sets: Mapping[str, Sequence[Exchange]],
        settings: SelectionSettings,
        language: Language,
    ) -> None:
        self._generations, self._sets, self._settings = generations, sets, settings
        self._f1 = cache(lambda reply, gold: overlap.f1(reply, gold, language))
        self._settled: dict[object, Rule] = {}

    def settle(self, cmim: bool, weights: Mapping[str, float | str]) -> Rule:
        """The weights, fitted; or without any, eq. 32 at the settings' best choices by F1."""
        if (key := (cmim, tuple(weights.items()))) not in self._settled:
            self._settled[key] = self._fit(Rule(0.0, 1.0), weights) if weights else self._best(cmim)
        return self._settled[key]

    def _best(self, cmim: bool) -> Rule:
        settings = self._settings
        choices = _options(settings.cmim_weight, settings.cmim_weight_choices) if cmim else [0.0]
        penalties = _options(settings.length_penalty, settings.length_penalty_choices)
        rules = (Rule(weight, penalty) for weight in choices for penalty in penalties)
        return max(rules, key=lambda rule: self._mean_f1(rule, "tuning"))

    def sweep(self, rule: Rule) -> list[dict[str, Any]]:
        """F1 on each set, at each CMIM weight."""
        swept = sorted({0.0, PAPER_WEIGHT, rule.cmim_weight, *self._settings.cmim_weight_choices})
        return [
            {"weight": weight}
            | {name: self._mean_f1(replace(rule, cmim_weight=weight), name) for name in self._sets}
            for weight in swept
        ]

    def _mean_f1(self, rule: Rule, name: str) -> float:
        return fmean(
            self._f1(rule.choose(self._generations[e.id].candidates).text, e.reply.text)
            for e in self._sets[name]
        )

    def _fit(self, rule: Rule, weights: Mapping[str, float | str]) -> Rule:
        """Least squares, from a candidate's signals to its F1 above its rivals' mean.

        The given weights take no part. They are preferences that F1 does not show.
        """
        names = [name for name, weight in weights.items() if isinstance(weight, str)]
        tables = []
        for exchange in self._sets["tuning"]:
            rows = np.array(
                [
                    [
                        *(rule.signal(own, name) for name in names),
                        self._f1(own.text, exchange.reply.text),
                    ]
                    for own in self._generations[exchange.id].candidates
                ]
            )
            tables.append(rows - rows.mean(0))
        table = np.vstack(tables)
        solution = np.linalg.lstsq(table[:, :-1], _POINTS * table[:, -1])[0]
        fitted = dict(zip(names, solution.round(_DIGITS).tolist(), strict=True))
        return replace(
            rule, weights={name: float(fitted.get(name, w)) for name, w in weights.items()}
        )


def _options(value: float | str, choices: Sequence[float]) -> list[float]:
    return sorted(choices, key=abs) if isinstance(value, str) else [value]  # ties go to the least
