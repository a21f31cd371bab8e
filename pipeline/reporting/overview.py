"""The few figures that the page and the terminal lead with."""

from collections.abc import Mapping
from typing import Any

from ..sets import INTERVIEW

Summary = Mapping[str, Mapping[str, Mapping[str, float]]]  # by system, set and metric

HUMAN = "human"  # the row of the corpus's own replies
_FIGURES = (
    *((INTERVIEW, metric) for metric in ("truthful", "false")),
    *(("random", metric) for metric in ("entailed", "contradicted", "f1", "ppl")),
)
_AGAINST_THE_HUMAN_REPLY = ("f1", "bleu2")


def ranking(summary: Summary) -> list[str]:
    """The interviewed systems: the most truthful first, and among equals the least false."""
    figures = {system: sets[INTERVIEW] for system, sets in summary.items() if INTERVIEW in sets}
    return sorted(figures, key=lambda name: (-figures[name]["truthful"], figures[name]["false"]))


def in_rank_order(summary: Summary) -> list[str]:
    return list(dict.fromkeys([*ranking(summary), *summary]))


def main_figures(summary: Summary) -> list[tuple[str, str]]:
    """The set and the metric of each, if any system has it."""
    return [
        (set_name, metric)
        for set_name, metric in _FIGURES
        if any(metric in sets.get(set_name, ()) for sets in summary.values())
    ]


def values_of(summary: Summary, set_name: str, metric: str) -> dict[str, float]:
    """By system. The human replies' overlap with themselves says nothing."""
    return {
        system: sets[set_name][metric]
        for system, sets in summary.items()
        if metric in sets.get(set_name, ())
        and not (system == HUMAN and metric in _AGAINST_THE_HUMAN_REPLY)
    }


def partial_answers(details: Mapping[str, Any], set_name: str) -> dict[str, int]:
    """The systems that answer only a part of the set, as a forced variant may, with its size."""
    sizes = {
        name: own[set_name]["n"] for name, own in details["systems"].items() if set_name in own
    }
    return {name: size for name, size in sizes.items() if size < max(sizes.values())}
