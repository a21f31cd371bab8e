"""Each preset's last whole run keeps its params and lock beside its metrics.

The root lock then holds the active preset alone, since DVC slows with every entry in it.
"""

import shutil
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ..errors import InputError
from .leftovers import generators_of
from .params import PARAMS, read_yaml
from .stage import WORK

LOCK = Path("dvc.lock")
METRICS = Path("metrics")


def published_params(preset: str) -> Any:
    path = METRICS / preset / PARAMS.name
    if not path.exists():
        raise InputError(f"preset {preset} has no published run: {path} is missing")
    return read_yaml(path, keep_comments=True)


def switch_lock(leaving: str, preset: str, published: bool) -> None:
    """The lock that was last used here with the preset, or else its published one."""
    if LOCK.exists():
        (WORK / leaving).mkdir(parents=True, exist_ok=True)
        LOCK.replace(WORK / leaving / LOCK.name)
    for folder in [METRICS] if published else [WORK, METRICS]:
        if (stored := folder / preset / LOCK.name).exists():
            shutil.copyfile(stored, LOCK)
            return


def publish() -> None:
    """Prune the lock, which DVC never does, and copy it and the params beside the metrics."""
    params, lock = read_yaml(PARAMS), read_yaml(LOCK, keep_comments=True)
    wanted = {"", *generators_of(params), *params["run"]["systems"]}
    if stale := [name for name in lock["stages"] if name.partition("@")[2] not in wanted]:
        for name in stale:
            del lock["stages"][name]
        YAML().dump(lock, LOCK)
    for file in (PARAMS, LOCK):
        shutil.copyfile(file, METRICS / params["preset"] / file.name)
