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

FEWEST_REPLIES = 50  # to settle anything on
# With fewer. The weights are round figures near those that the demo and PersonaChat fit.
_USUAL_WEIGHTS = {"likelihood": 10.0, "history_overlap": 60.0, "repetition": -10.0}
_USUAL_LENGTH_PENALTY = 1.0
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
        self._can_fit = len(sets["tuning"]) >= FEWEST_REPLIES

    def settle(self, cmim: bool, weights: Mapping[str, float | str]) -> Rule:
        """The weights, fitted; or without any, eq. 32 at the settings' best choices by F1."""
        if (key := (cmim, tuple(weights.items()))) not in self._settled:
            self._settled[key] = self._fit(Rule(0.0, 1.0), weights) if weights else self._best(cmim)
        return self._settled[key]

    def caveat(self, cmim: bool, weights: Mapping[str, float | str]) -> str | None:
        """What `settle` was asked to fit and did not, if anything."""
        asked = weights or {
            "cmim_weight": self._settings.cmim_weight if cmim else 0.0,
            "length_penalty": self._settings.length_penalty,
        }
        if self._can_fit or not (names := [name for name in asked if asked[name] == "dev"]):
            return None
        return (
            f"defaults stand in for {', '.join(names)}, since fitting takes {FEWEST_REPLIES} "
            f"tuning replies and there are {len(self._sets['tuning'])}"
        )

    def _best(self, cmim: bool) -> Rule:
        own = self._settings
        weights = self._options(own.cmim_weight, own.cmim_weight_choices, PAPER_WEIGHT)
        penalties = self._options(
            own.length_penalty, own.length_penalty_choices, _USUAL_LENGTH_PENALTY
        )
        rules = (Rule(w, penalty) for w in (weights if cmim else [0.0]) for penalty in penalties)
        return max(rules, key=lambda rule: self._mean_f1(rule, "tuning"))

    def _options(self, value: float | str, choices: Sequence[float], usual: float) -> list[float]:
        if not isinstance(value, str):
            return [value]
        return sorted(choices, key=abs) if self._can_fit else [usual]  # ties go to the least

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
        """The given weights take no part. They are preferences that F1 does not show."""
        names = [name for name, weight in weights.items() if isinstance(weight, str)]
        if self._can_fit:
            fitted = self._least_squares(rule, names)
        else:
            fitted = {name: _USUAL_WEIGHTS.get(name, 0.0) for name in names}
        return replace(
            rule, weights={name: float(fitted.get(name, w)) for name, w in weights.items()}
        )

    def _least_squares(self, rule: Rule, names: Sequence[str]) -> dict[str, float]:
        """From a candidate's signals to its F1 above its rivals' mean."""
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
        return dict(zip(names, solution.round(_DIGITS).tolist(), strict=True))
