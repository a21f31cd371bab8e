"""Two runs, or two systems, side by side: what moved, whether it is real, and what differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import InputError
from ..evaluation.differences import FALSE_ALARM_RATE, Difference, holm, paired_differences
from ..evaluation.metrics import PER_REPLY
from ..evaluation.names import direction, metrics_of
from . import causes
from .results import Results, Side, on_shared_replies, refuse_metric, refuse_set, why_missing

FORMAT_VERSION = 1
_SEED = 0

Outcome = Literal["worse", "better", "changed", "unclear", "untested", "same"]


@dataclass(frozen=True)
class MetricChange:
    system: str
    set: str
    metric: str
    before: float
    after: float
    change: float
    interval: tuple[float, float] | None
    p: float | None  # after Holm's correction over the whole comparison
    verdict: Outcome = "untested"


@dataclass(frozen=True)
class Refusal:
    system: str
    set: str
    metrics: list[str]
    reason: str


@dataclass(frozen=True)
class Shared:
    """Two test sets that differ, and how many replies both have."""

    system: str
    set: str
    before: int
    after: int
    compared: int


@dataclass(frozen=True)
class ReplyChange:
    system: str
    id: str
    before: str | None  # None where the text is not at hand
    after: str | None
    changes: dict[str, float]


@dataclass(frozen=True)
class Comparison:
    format: int
    before: str
    after: str
    regression: bool
    metrics: list[MetricChange]
    refused: list[Refusal]
    shared: list[Shared]
    notes: list[str]
    params: list[causes.Changed]
    data: list[causes.Changed]
    software: list[causes.Changed]
    retrained: list[str]
    replies: list[ReplyChange]


def compare_results(
    before: Results, after: Results, systems: tuple[str, str] | None, replies_shown: int
) -> Comparison:
    """Each system that both runs have against itself, or the first named against the second."""
    pairs = [systems] if systems else [(s, s) for s in before.scores if s in after.scores]
    if not pairs:
        raise InputError(
            f"{before.name} and {after.name} share no system; name one of each with --systems"
        )
    resamples = after.provenance["params"]["metrics"]["resamples"]
    metrics: list[MetricChange] = []
    refused: list[Refusal] = []
    shared: list[Shared] = []
    replies: dict[tuple[str, str], ReplyChange] = {}  # a reply can stand in both sets
    for old_system, new_system in pairs:
        old_sets, new_sets = (
            before.details["systems"][old_system],
            after.details["systems"][new_system],
        )
        for test_set in old_sets | new_sets:
            old, new = Side(before, old_system, test_set), Side(after, new_system, test_set)
            place = _label(old, new), test_set
            if not (reason := refuse_set(old, new)):
                old, new = on_shared_replies(old, new)
                if old.only:
                    shared.append(Shared(*place, old.details["n"], new.details["n"], len(old.only)))
                elif old.only is not None:
                    reason = "no reply has the same id, profiles, context and gold reply in both"
            if reason:
                refused.append(Refusal(*place, _measured(old, new), reason))
                continue
            changes, refusals = _compare_sides(old, new, resamples)
            metrics += changes
            refused += refusals
            if changes:
                moved = _moved_replies(old, new, [change.metric for change in changes])
                replies |= {(reply.system, reply.id): reply for reply in moved}
    if not metrics:
        reasons = dict.fromkeys(f"{refusal.set}: {refusal.reason}" for refusal in refused)
        raise InputError(f"cannot compare {before.name} with {after.name}. {'. '.join(reasons)}")
    metrics = _with_verdicts(metrics)
    ranked = sorted(replies.values(), key=lambda reply: -sum(map(abs, reply.changes.values())))
    return Comparison(
        format=FORMAT_VERSION,
        before=before.name,
        after=after.name,
        regression=any(change.verdict == "worse" for change in metrics),
        metrics=metrics,
        refused=refused,
        shared=shared,
        notes=list(dict.fromkeys(_notes(before, after, systems is None))),
        params=causes.changed_params(before, after, systems),
        data=causes.changed_data(before, after),
        software=causes.changed_software(before, after),
        retrained=causes.changed_models(before, after),
        replies=ranked[:replies_shown],
    )


def _label(old: Side, new: Side) -> str:
    return old.system if old.system == new.system else f"{old.system} -> {new.system}"


def _measured(old: Side, new: Side) -> list[str]:
    measured = {name for side in (old, new) for name in side.details.get("intervals", ())}
    return [
        name
        for name in metrics_of(old.test_set)
        if name in measured or (name == "distinct" and "f1" in measured)
    ]


def _compare_sides(
    old: Side, new: Side, resamples: int
) -> tuple[list[MetricChange], list[Refusal]]:
    place = _label(old, new), old.test_set
    found = paired_differences(old.scores, new.scores, old.results.language, resamples, _SEED)
    if "distinct" not in found and old.only is None:  # without the text, it is known for a set
        sets = (side.results.summary.get(side.system, {}) for side in (old, new))
        first, second = (own.get(old.test_set, {}).get("distinct") for own in sets)
        if first is not None and second is not None:
            found["distinct"] = Difference(first, second, None, None)
    changes = []
    refused: dict[str, list[str]] = {}
    for name in _measured(old, new):
        reason = refuse_metric(name, old, new) if name in found else why_missing(name, old, new)
        if reason:
            refused.setdefault(reason, []).append(name)
        else:
            first, second, interval, p = found[name]
            changes.append(MetricChange(*place, name, first, second, second - first, interval, p))
    return changes, [Refusal(*place, metrics, reason) for reason, metrics in refused.items()]


def _with_verdicts(changes: Sequence[MetricChange]) -> list[MetricChange]:
    adjusted = iter(holm([change.p for change in changes if change.p is not None]))
    corrected = (c if c.p is None else replace(c, p=next(adjusted)) for c in changes)
    return [replace(change, verdict=_verdict(change)) for change in corrected]


def _verdict(change: MetricChange) -> Outcome:
    if not change.change and not any(change.interval or ()):
        return "same"
    if change.p is None or change.interval is None:
        return "untested"
    if change.p > FALSE_ALARM_RATE or change.interval[0] <= 0 <= change.interval[1]:
        return "unclear"
    if not (better := direction(change.set, change.metric)):
        return "changed"
    return "better" if change.change * better > 0 else "worse"


def _moved_replies(old: Side, new: Side, metrics: Sequence[str]) -> Iterator[ReplyChange]:
    """Those worded differently, at the lowest seed that both have, or else at each one's own.

    Without the text, those whose scores differ.
    """
    shared = set(old.scores["seed"]) & set(new.scores["seed"])
    first, second = (
        scores[scores["seed"] == min(shared or scores["seed"])].set_index("id").sort_index()
        for scores in (old.scores, new.scores)
    )
    wanted = ("truthful", "false") if "truthful" in metrics else PER_REPLY
    columns = [name for name in metrics if name in wanted]
    changes = (second[columns] - first[columns]).fillna(0).round(6)
    has_text = "reply" in first and "reply" in second
    differs = first["reply"] != second["reply"] if has_text else changes.any(axis="columns")
    for id_, own in changes[differs].to_dict("index").items():
        moved = {name: float(change) for name, change in own.items() if change}
        before, after = (own["reply"][id_] if has_text else None for own in (first, second))
        yield ReplyChange(_label(old, new), id_, before, after, moved)


def _notes(before: Results, after: Results, all_systems: bool) -> Iterator[str]:
    for run, other in ((before, after), (after, before)):
        if all_systems and (alone := [name for name in run.scores if name not in other.scores]):
            yield f"Only in {run.name}: {', '.join(alone)}."
        yield from run.notes
