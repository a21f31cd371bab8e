"""What a finished run keeps in git, and what tells whether two runs' scores mean the same."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from ..corpus.ids import opaque
from ..dotted import flatten
from ..evaluation.metrics import on_set
from ..evaluation.names import BY_THE_LABELLER, INSTRUMENTS
from ..records import Language
from ..sets import INTERVIEWS

_INSTRUMENT_NAMES = {"persona": "persona classifiers", "judge": "judges"}


@dataclass(frozen=True)
class Results:
    name: str
    params: dict[str, Any]  # the whole of params.yaml
    details: dict[str, Any]
    provenance: dict[str, Any]
    scores: dict[str, pd.DataFrame]  # by system
    summary: dict[str, Any] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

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


@dataclass(frozen=True)
class Side:
    """One system of one run, on one test set."""

    results: Results
    system: str
    test_set: str
    only: frozenset[str] | None = None  # the replies that count, if not all do

    @cached_property
    def scores(self) -> pd.DataFrame:
        scores = on_set(self.results.scores[self.system], self.test_set)
        scores = scores.assign(id=scores["id"].map(opaque))
        return scores if self.only is None else scores[scores["id"].isin(self.only)]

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
    return None


def on_shared_replies(before: Side, after: Side) -> tuple[Side, Side]:
    """Those with the same id, profiles, context and gold reply on both sides."""
    if before.details["digest"] == after.details["digest"]:
        return before, after
    sides = before.scores, after.scores
    if all("digest" in scores for scores in sides):
        old, new = (set(zip(scores["id"], scores["digest"], strict=True)) for scores in sides)
        shared = {id_ for id_, _ in old & new}
    else:  # release 0.2 stored none, so equal ids under another set's digest show other contents
        old, new = (
            set(on_set(s.results.scores[s.system], s.test_set)["id"]) for s in (before, after)
        )
        shared = set() if old == new else set(sides[0]["id"]) & set(sides[1]["id"])
    if before.test_set in INTERVIEWS:  # a case is scored as a whole
        broken = {id_.partition(".")[0] for own in sides for id_ in set(own["id"]) - shared}
        shared = {id_ for id_ in shared if id_.partition(".")[0] not in broken}
    return replace(before, only=frozenset(shared)), replace(after, only=frozenset(shared))


def why_missing(metric: str, *sides: Side) -> str:
    if metric == "distinct" and sides[0].only and not all("reply" in s.scores for s in sides):
        return "on a part of a set it needs the replies' text"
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
