"""What a finished run keeps in git, and what tells whether two runs' scores mean the same."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..evaluation.metrics import on_set
from ..evaluation.names import BY_THE_LABELLER, INSTRUMENTS
from ..records import Language
from ..sets import INTERVIEWS

_INSTRUMENT_NAMES = {"persona": "persona classifiers", "judge": "judges"}


@dataclass(frozen=True)
class Results:
    name: str
    params: dict[str, Any]  # the whole of params.yaml, which may have been edited since the run
    details: dict[str, Any]
    provenance: dict[str, Any]
    scores: dict[str, pd.DataFrame]  # by system

    @property
    def language(self) -> Language:
        return self.provenance["params"]["language"]

    @property
    def models(self) -> dict[str, Any]:
        return self.provenance["models"]

    def generators(self, system: str) -> list[dict[str, Any]]:
        """The provenance of the system's generator for each seed."""
        return [self.models[name] for name in self.details["generators"].get(system, {}).values()]

    def recorded_params(self) -> dict[str, Any]:
        """By dotted key, as the stages that keep a provenance saw them."""
        stages = [*self.models.values(), self.provenance]
        return dict(pair for stage in stages for pair in flatten(stage["params"]))


def flatten(tree: Mapping[str, Any], parent: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{parent}{key}.")
        else:
            yield f"{parent}{key}", value


@dataclass(frozen=True)
class Side:
    """One system of one run, on one test set."""

    results: Results
    system: str
    test_set: str

    @property
    def scores(self) -> pd.DataFrame:
        return on_set(self.results.scores[self.system], self.test_set)

    @property
    def details(self) -> dict[str, Any]:
        """Empty if the run has no such set."""
        return self.results.details["systems"][self.system].get(self.test_set, {})


def refuse_set(before: Side, after: Side) -> str | None:
    """Why no metric on this set can be compared, if none can."""
    if before.results.language != after.results.language:
        return f"different languages: {before.results.language} and {after.results.language}"
    if not (before.details and after.details):
        return "measured on one side only"
    if before.details["digest"] == after.details["digest"]:
        return None
    old, new = set(before.scores["id"]), set(after.scores["id"])
    if old == new:
        return "different test sets: the same ids, with other profiles, contexts or gold replies"
    return f"different test sets: {len(old)} and {len(new)} replies, {len(old & new)} in common"


def why_missing(metric: str, *sides: Side) -> str:
    for run in (side.results for side in sides):
        if reason := run.details.get("withheld", {}).get(metric):
            return f"withheld in {run.name}, since {reason}"
    return "measured on one side only"


def refuse_metric(metric: str, before: Side, after: Side) -> str | None:
    """Why this metric, which both sides have, cannot be compared, if it cannot."""
    if metric == "ppl":
        return _refuse_perplexity(before, after)
    old, new = before.results, after.results
    if before.test_set in INTERVIEWS:
        is_same = old.details["interview"]["scorer"] == new.details["interview"]["scorer"]
        return None if is_same else "different scorers: the interview's code has changed"
    if metric in ("swap_gap", *BY_THE_LABELLER):
        is_same = old.details["labeller"] == new.details["labeller"]
        return None if is_same else "different labellers: other training data or label settings"
    if (instrument := INSTRUMENTS.get(metric)) is None:
        return None
    for part in ("weights", "tokenizer"):
        if old.models[instrument][part] != new.models[instrument][part]:
            return f"different {_INSTRUMENT_NAMES[instrument]}: not the same {part}"
    first, second = (run.details["classifiers"][instrument].get("threshold") for run in (old, new))
    return None if first == second else f"different judges: thresholds of {first} and {second}"


def _refuse_perplexity(*sides: Side) -> str | None:
    old, new = ({model["tokenizer"] for model in s.results.generators(s.system)} for s in sides)
    if old != new:
        return "different tokenizers"
    old_lengths, new_lengths = (side.scores.groupby("id")["gold_tokens"].first() for side in sides)
    return None if old_lengths.equals(new_lengths) else "gold replies cut to different lengths"
