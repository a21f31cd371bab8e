"""The metrics that a run does not give, because their classifier is no better than chance."""

from collections.abc import Mapping
from typing import Any

from scipy.special import bdtrc

from .names import INSTRUMENTS

_LEVEL = 0.05
_FEWEST_CONTRADICTIONS = 20  # of a test, to tell by them what a threshold catches
_NAMES = {"persona": "the persona classifier", "judge": "the judge"}


def withheld_metrics(classifiers: Mapping[str, Any]) -> dict[str, str]:
    """Each with its reason. `classifiers` has their test figures, at the run's threshold."""
    withheld = {}
    for metric, name in INSTRUMENTS.items():
        figures = classifiers.get(name, {})
        reason = _no_better_than_chance(figures)
        if not reason and metric in ("contradicted", "contradiction_ratio"):
            reason = _catches_nothing(figures) or _catches_nothing(figures.get("turns", {}))
        if reason:
            withheld[metric] = f"{_NAMES[name]} is no better than chance: {reason}"
    return withheld


def _no_better_than_chance(test: Mapping[str, Any]) -> str | None:
    """A one-sided binomial test against always giving the commonest label."""
    if test.get("chance", 1) == 1:  # no test, or one label throughout, shows nothing either way
        return None
    right = round(test["accuracy"] * test["n"])
    if right and bdtrc(right - 1, test["n"], test["chance"]) <= _LEVEL:
        return None
    return (
        f"it gets {right:,} of {test['n']:,} test examples right, which is not clearly more than "
        f"the {test['chance']:.0%} of always giving one answer"
    )


def _catches_nothing(test: Mapping[str, Any]) -> str | None:
    if test.get("balanced_accuracy", 1) > 0.5 or test["contradictions"] < _FEWEST_CONTRADICTIONS:
        return None
    return (
        f"at its threshold it accuses {test['contradictions_caught']:.0%} of its test's "
        f"contradictions, and {test['false_alarms']:.0%} of the rest"
    )
