"""A run's results as a revision has them: read from git, checked, and given their text."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from ..audit.causes import edited_since_run
from ..audit.results import Results
from ..audit.revisions import Revision
from ..errors import InputError
from ..evaluation.scores import parse_scores
from ..sets import WHOLE
from ..tables import read_replies
from .cache import Cache
from .layout import LOCK, Layout
from .params import PARAMS, look_up
from .staleness import why_stale
from .systems import HUMAN

_NAMED_REASONS = 5
_DVC = Path(".dvc/config")


def active_preset(revision: Revision) -> str:
    return look_up(_parse(revision, PARAMS), "preset")


def read_results(revision: Revision, preset: str, named: Sequence[str]) -> Results:
    """With the scores of the named systems, or else of all but the humans."""
    paths = Layout(preset)
    details, provenance, summary = (
        _parse(revision, paths.results(f"{name}.json"))
        for name in ("details", "provenance", "summary")
    )
    for name in named:
        if name not in details["systems"]:
            known = ", ".join(details["systems"])
            raise InputError(f"{revision.name} has no system {name}; it has {known}")
    scores = {
        name: _parse(revision, paths.scores(name))
        for name in named or [name for name in details["systems"] if name != HUMAN]
    }
    params = _parse(revision, _state_folder(revision, preset) / PARAMS)
    return Results(revision.name, params, details, provenance, scores, summary)


def _state_folder(revision: Revision, preset: str) -> Path:
    """A preset that is not active has its params and its lock beside its metrics."""
    return Path() if active_preset(revision) == preset else Layout(preset).results()


def staleness(run: Results, revision: Revision, preset: str) -> str | None:
    if revision.read(_DVC) is None:  # results that have left their project
        reasons = [f"{key} changed" for key in edited_since_run(run)]
    else:
        folder = _state_folder(revision, preset)
        with revision.entered():
            reasons = why_stale(folder)
    named = "; ".join(reasons[:_NAMED_REASONS])
    return f"the results of {preset} in {run.name} are stale: {named}" if reasons else None


def without_text(run: Results) -> Results:
    """Release 0.2 committed it."""
    scores = {name: own.drop(columns="reply", errors="ignore") for name, own in run.scores.items()}
    return replace(run, scores=scores)


def with_text(run: Results, revision: Revision, preset: str) -> Results:
    """For each system whose replies of that very run are in DVC's cache."""
    if not _DVC.exists() or revision.read(lock := _state_folder(revision, preset) / LOCK) is None:
        return run
    cache, stages, scores = Cache.of_project(), _parse(revision, lock)["stages"], dict(run.scores)
    outs = (out for name in stages if name.startswith("select@") for out in stages[name]["outs"])
    cached = {Path(path): cache.path(md5) for o in outs for path, md5 in cache.files_of(o).items()}
    for system in scores.keys() & run.details["generators"].keys():
        texts = {}
        for seed, generator in run.details["generators"][system].items():
            file = cached.get(Layout(preset).replies(generator, f"{system}.parquet"))
            if not (file and file.exists()):
                break
            texts[int(seed)] = {reply.exchange: reply.text for reply in read_replies(file)}
        else:
            rows = scores[system][["seed", "id", "set"]].itertuples(index=False, name=None)
            replies = [None if name == WHOLE else texts[seed][id_] for seed, id_, name in rows]
            scores[system] = scores[system].assign(reply=replies)
    return replace(run, scores=scores)


def _parse(revision: Revision, path: Path) -> Any:
    place = f"{path} in {revision.name}"
    if (content := revision.read(path)) is None:
        advice = "commit a finished run there" if revision.commit else "`bipersona run` makes it"
        raise InputError(f"{place} is missing; {advice}, or run this from the project's top folder")
    try:
        if path.suffix == ".jsonl":
            return parse_scores(content, place)
        parsed = json.loads(content) if path.suffix == ".json" else YAML(typ="safe").load(content)
    except (ValueError, YAMLError) as error:
        raise InputError(f"{place} is damaged: {error}") from None
    if not isinstance(parsed, dict):
        raise InputError(f"{place} must hold keys and their values")
    return parsed
