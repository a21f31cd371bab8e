"""The params, data and models that differ between two runs, or between two systems."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..dotted import flatten
from ..ranking.settings import LIKELIHOOD
from .results import Results

_NOT_SETTINGS = ("sweep", "caveat")  # of a stored rule


@dataclass(frozen=True)
class Changed:
    name: str
    before: Any  # None if absent
    after: Any


def changed_params(
    before: Results, after: Results, systems: tuple[str, str] | None
) -> list[Changed]:
    """With two systems named, their own settings stand in for the whole catalogue."""
    old, new = systems or (None, None)
    return _changed(_params(before, old), _params(after, new))


def changed_data(before: Results, after: Results) -> list[Changed]:
    """Source files, and then the training files that both runs have, by SHA-256."""
    old, new = (
        {f"source {role}": file["sha256"] for role, file in run.details["files"].items()}
        for run in (before, after)
    )
    old_inputs, new_inputs = (
        {path: digest for model in run.models.values() for path, digest in model["data"].items()}
        for run in (before, after)
    )
    return _changed(old, new) + [
        change for change in _changed(old_inputs, new_inputs) if change.before and change.after
    ]


def changed_models(before: Results, after: Results) -> list[str]:
    """Those of both runs whose weights differ."""
    shared = (name for name in before.models if name in after.models)
    return [n for n in shared if before.models[n]["weights"] != after.models[n]["weights"]]


def changed_software(before: Results, after: Results) -> list[Changed]:
    return _changed(before.provenance["libraries"], after.provenance["libraries"])


def edited_since_run(run: Results) -> list[str]:
    """The keys of params.yaml that no longer hold what the scores were made with."""
    written = dict(flatten(run.params))
    return [key for key, value in run.recorded_params().items() if written.get(key) != value]


def _params(run: Results, system: str | None) -> dict[str, Any]:
    params = dict(flatten(run.params)) | run.recorded_params()
    rules = {
        name: {
            seed: {k: v for k, v in r.items() if k not in _NOT_SETTINGS}
            for seed, r in by_seed.items()
        }
        for name, by_seed in run.details["selection"].items()
    }
    if system is None:
        return params | dict(flatten(rules, "rule."))
    shared = {key: value for key, value in params.items() if not key.startswith("systems.")}
    own = {"system": _settings_of(system, run), "rule": rules.get(system, {})}
    return shared | dict(flatten(own))


def _settings_of(system: str, run: Results) -> dict[str, Any]:
    """A variant has its generator's settings, under its own. The humans have none."""
    if not (generators := run.details["generators"].get(system)):
        return {}
    rows = run.provenance["params"]["systems"]
    owner = rows[next(iter(generators.values())).rpartition("-")[0]]
    own = rows.get(system) or owner["variants"][system]  # where release 0.2's results have it
    settings = owner | {key: value for key, value in own.items() if value is not None}
    if "cmim" not in settings:  # as it is in release 0.2's
        settings["ranker"] = own.get("ranker", LIKELIHOOD)
    return {k: v for k, v in settings.items() if k not in ("generator", "variants", "run")}


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Changed]:
    names = {**old, **new}
    return [Changed(n, old.get(n), new.get(n)) for n in names if old.get(n) != new.get(n)]
