"""Whether a run's results were made by the params and the code beside them, from git's files alone.

A lock has each stage's params, the hash of its code, and those of its inputs and outputs.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from hashlib import md5
from pathlib import Path
from typing import Any

from .code import fingerprints
from .layout import CODE, DAG, LOCAL, LOCK
from .locks import Entry, changed_keys, is_in_run, md5_of
from .params import PARAMS, read_yaml

_DECIDE_NO_SCORE = ("code", "card", "responder", "report")
_KEPT_BY_DVC = ("data", "models")


def why_stale(folder: Path) -> list[str]:
    """`folder` has the run's lock and params, and the current one its code."""
    lock = read_yaml(folder / LOCK).get("stages", {}) if (folder / LOCK).exists() else {}
    if "metrics" not in lock:
        return [f"{folder / LOCK} has no record of them"]
    params, known = read_yaml(folder / PARAMS), read_yaml(DAG)["stages"].keys()
    stages = {
        name: entry
        for name, entry in lock.items()
        if name.partition("@")[0] in known - set(_DECIDE_NO_SCORE) and is_in_run(name, params)
    }

    @cache
    def content_of(file: str) -> Any:
        # code.yaml is as old as the last run, so it holds only if no source file has changed.
        if file == CODE.name and not all(map(_is_intact, lock["code"]["deps"])):
            return fingerprints(params)
        return read_yaml(folder / file) if (folder / file).exists() else {}

    changed: dict[str, list[str]] = {}
    for name, entry in stages.items():
        for file, recorded in entry.get("params", {}).items():
            keys = changed_keys(recorded, content_of(file))
            changed.setdefault(file, []).extend([name] if keys and file != PARAMS.name else keys)
    reasons = [
        _describe(file, ", ".join(dict.fromkeys(own))) for file, own in changed.items() if own
    ]
    return reasons or list(dict.fromkeys(_changed_files(stages)))


def _describe(file: str, names: str) -> str:
    wordings = {PARAMS.name: "{} changed", CODE.name: "the code of {} changed"}
    return wordings.get(file, "{} did not run again").format(names)


def _changed_files(stages: Mapping[str, Entry]) -> Iterator[str]:
    outs = [out for entry in stages.values() for out in entry.get("outs", ())]
    for name, entry in stages.items():
        for dep in entry.get("deps", ()):
            if (path := Path(dep["path"])).parts[0] not in _KEPT_BY_DVC:
                if not _is_intact(dep):
                    yield f"{dep['path']} changed"
            elif path != LOCAL and not _is_made_by(dep, outs):
                yield f"{name} did not run again"
    for out in stages["metrics"]["outs"]:
        if out["path"].startswith("metrics/") and not _is_intact(out):
            yield f"{out['path']} is not what the run wrote"


def _is_intact(item: Entry) -> bool:
    if not (path := Path(item["path"])).exists():
        return False
    if md5_of(path) == item["md5"]:
        return True
    # git gives LF for a file that was saved with CRLF.
    saved = path.read_bytes().replace(b"\n", b"\r\n") if path.is_file() else b""
    return md5(saved).hexdigest() == item["md5"]


def _is_made_by(dep: Entry, outs: list[Entry]) -> bool:
    """Whether an input is still the output of the stages before it, as far as a lock can tell."""
    path, parts = dep["path"], []
    for out in outs:
        if out["path"] == path:
            return out["md5"] == dep["md5"]
        if path.startswith(out["path"] + "/"):
            return True  # a later stage has all of that output as its input
        if out["path"].startswith(path + "/"):
            parts.append(out)
    has_others = sum(own.get("nfiles", 1) for own in parts) < dep.get("nfiles", 0)
    return bool(parts) and (has_others or sum(own["size"] for own in parts) == dep["size"])
