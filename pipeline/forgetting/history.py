"""Every run of a stage that is on record here: in a lock, in git's history or in the run cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from ..project.cache import Cache
from ..project.layout import LOCAL, LOCK, WORK
from ..project.locks import Entry
from ..project.params import read_yaml
from ..project.provenance import git

REPORT = "report.html"
_BY_PRESET = ("data", "models", "metrics")


@dataclass(frozen=True)
class StageRun:
    name: str  # in its lock; empty in the run cache
    module: str
    deps: list[Entry]
    outs: list[Entry]  # those that DVC keeps
    record: Path | None  # the lock or the file of the run cache; None for a lock in git


def preset_of(path: str | Path) -> str | None:
    parts = Path(path).parts
    is_in_one = len(parts) > 2 and parts[0] in _BY_PRESET and not Path(path).is_relative_to(LOCAL)
    return parts[1] if is_in_one else None


def stage_runs(cache: Cache) -> Iterator[StageRun]:
    for path in (LOCK, *WORK.glob(f"*/{LOCK}"), *Path("metrics").glob(f"*/{LOCK}")):
        yield from _in_lock(read_yaml(path) if path.exists() else {}, path)
    for path in cache.runs.glob("*/*/*"):
        if entry := _parsed(path.read_text("utf-8", "replace")):
            yield _stage_run("", entry, path)
    # All branches, stashes and experiments.
    objects = git("rev-list", "--all", "--reflog", "--full-history", "--objects", "--", f"*{LOCK}")
    for blob, _, name in (line.partition(" ") for line in objects.splitlines()):
        if name.endswith(LOCK.name):
            yield from _in_lock(_parsed(git("cat-file", "blob", blob)), None)


def _parsed(text: str) -> dict[str, Any]:
    """Empty for a file that was left with a conflict, or half written."""
    try:
        content = YAML(typ="safe").load(text)
    except YAMLError:
        return {}
    return content if isinstance(content, dict) else {}


def _in_lock(lock: dict[str, Any], record: Path | None) -> Iterator[StageRun]:
    return (_stage_run(name, entry, record) for name, entry in lock.get("stages", {}).items())


def _stage_run(name: str, entry: Entry, record: Path | None) -> StageRun:
    words = str(entry.get("cmd")).split()
    module = words[3] if words[1:3] == ["-m", "stages"] and len(words) > 3 else ""
    deps, outs = ([own for own in entry.get(key, ()) if "md5" in own] for key in ("deps", "outs"))
    in_git = [
        out for out in outs if out["path"].startswith("metrics/") and REPORT not in out["path"]
    ]
    return StageRun(name, module, deps, [out for out in outs if out not in in_git], record)
