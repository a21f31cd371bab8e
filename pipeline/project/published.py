"""Each preset's last whole run keeps its params and lock beside its metrics.

The root lock then holds the active preset alone, since DVC slows with every entry in it.
"""

import shutil
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ..errors import InputError
from .guard import remove
from .params import PARAMS, read_yaml
from .stage import WORK
from .systems import HUMAN

LOCK = Path("dvc.lock")
METRICS = Path("metrics")

# Folders with an entry for each trained generator, named as its stages are.
_PER_GENERATOR = (
    "data/{}/replies",
    "data/{}/measured",
    "data/{}/scored",
    "data/{}/provenance",
    "metrics/{}/curves/generators",
)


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


def _generators(params: Any) -> set[str]:
    return {
        f"{name}-{seed}" for name in params["run"]["systems"] for seed in params["run"]["seeds"]
    }


def drop_other_generators(params: Any) -> None:
    """Outputs of systems that no longer run would enter the hash of the folders that hold them."""
    wanted = _generators(params) | {HUMAN, "persona", "relevance", "judge"}
    for folder in _PER_GENERATOR:
        for path in Path(folder.format(params["preset"])).glob("*"):
            if path.stem not in wanted:
                remove(path)  # DVC's cache still has it


def publish() -> None:
    """Prune the lock, which DVC never does, and copy it and the params beside the metrics."""
    params, lock = read_yaml(PARAMS), read_yaml(LOCK, keep_comments=True)
    wanted = {"", *_generators(params), *params["run"]["systems"]}
    if stale := [name for name in lock["stages"] if name.partition("@")[2] not in wanted]:
        for name in stale:
            del lock["stages"][name]
        YAML().dump(lock, LOCK)
    for file in (PARAMS, LOCK):
        shutil.copyfile(file, METRICS / params["preset"] / file.name)
