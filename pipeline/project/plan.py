"""`plan.yaml`: what the run's systems ask of each generator.

DVC cannot follow a name from one row of the params to another. Through this file, a new row or
ranker reruns only the stages that it adds work to.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..engine.decoding.settings import DecodingSettings
from ..ranking.settings import LIKELIHOOD, Weights
from .systems import NegativeSource, Search, System, rows_of_run


@dataclass(frozen=True)
class Supplies:
    """What a generator needs beside the corpus."""

    negatives: NegativeSource
    drills: bool
    replies: str | None  # the file of a bot that has answered already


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
    supplies: Supplies
    decoding: DecodingSettings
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
    decoding = setting("decoding", DecodingSettings)
    return {
        name: _plan(setting(f"systems.{name}", System), decoding, choices)
        for name, choices in by_generator.items()
    }


def _plan(system: System, decoding: DecodingSettings, choices: dict[str, Choice]) -> Plan:
    own = choices.values()
    if system.greedy:
        decoding = replace(decoding, beams=1, groups=1, min_tokens=0, no_repeat_ngram=0)
    return Plan(
        Supplies(system.negatives, system.drills, (system.model or {}).get("path")),
        decoding,
        sorted({each.search for each in own if each.search.force}, key=lambda s: s.file),
        Signals(any(c.reranks for c in own), any(c.weights for c in own)),
        choices,
    )
