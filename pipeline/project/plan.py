"""`plan.yaml`: what the run's systems ask of each generator.

DVC cannot follow a name from one row of the params to another. Through this file, a new row or
ranker reruns only the stages that it adds work to.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..ranking.settings import LIKELIHOOD, Weights
from .systems import Search, rows_of_run


@dataclass(frozen=True)
class Signals:
    """Those that any of a generator's rankers weighs."""

    relevance: bool
    words: bool


@dataclass(frozen=True)
class Choice:
    """How one system picks its replies."""

    search: Search
    reranks: bool
    weights: Weights  # empty for eq. 32


@dataclass(frozen=True)
class Plan:
    forced: list[Search]
    signals: Signals
    choices: dict[str, Choice]  # by system


def plan_run(setting: Callable[[str, Any], Any]) -> dict[str, Plan]:
    rankers = setting("rankers", dict[str, Weights])
    by_generator: dict[str, dict[str, Choice]] = {}
    for row in rows_of_run(setting):
        system = row.system
        choice = Choice(system.search, system.ranker != LIKELIHOOD, rankers.get(system.ranker, {}))
        by_generator.setdefault(system.generator or row.name, {})[row.name] = choice
    return {name: _plan(choices) for name, choices in by_generator.items()}


def _plan(choices: dict[str, Choice]) -> Plan:
    own = choices.values()
    forced = sorted({each.search for each in own if each.search.force}, key=lambda s: s.file)
    return Plan(forced, Signals(any(c.reranks for c in own), any(c.weights for c in own)), choices)
