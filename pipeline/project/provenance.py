"""What made a model or a run. It holds no time, host or local path, so a rerun gives the same."""

import platform
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import sha256_of
from ..json_files import read_json
from .layout import Layout
from .params import PARAMS, look_up
from .stage import Stage

_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy", "pyarrow", "gensim", "nltk", "dvc")


def made_by(stage: Stage) -> dict[str, Any]:
    return {
        "stage": stage.name,
        "params": {key: look_up(stage.params, key) for key in stage.keys[PARAMS]},
        "libraries": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
    }


def model_provenance(
    stage: Stage, folder: Path, device: str, seed: int, learns: bool = True
) -> dict[str, Any]:
    """The hub commit is among the params. `weights` and `tokenizer` identify the model.

    One that learns nothing names no corpus, so that a new corpus leaves its folder as it is.
    """
    data, tokenizer = stage.input_files() if learns else [], folder / "tokenizer.json"
    weights = sorted([*folder.glob("*.safetensors"), *folder.glob("*.parquet")])
    return made_by(stage) | {
        "seed": seed,
        "device": device,
        "data": {file.as_posix(): sha256_of(file) for file in data},
        "weights": {file.name: sha256_of(file) for file in weights},
        "tokenizer": sha256_of(tokenizer) if tokenizer.exists() else None,
    }


def present_commit() -> dict[str, Any]:
    return {
        "commit": git("rev-parse", "--verify", "HEAD") or None,
        "code_differs_from_commit": bool(git("status", "--porcelain", "--", "pipeline", "stages")),
    }


def commit_of(model: str, stage: Stage) -> dict[str, Any]:
    """The one input that no stage declares, so that equal weights from a new commit rerun nothing.

    Whichever commit a result then names did make those weights.
    """
    path = Layout(stage.inputs.preset).commit(model)
    if not path.exists():
        raise InputError(f"{stage.name} needs {path}; `dvc repro` or `dvc pull` makes it")
    return read_json(path)


def git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.strip()
