"""What made a model or a run. It holds no time, host or local path, so a rerun gives the same."""

import platform
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..files import sha256_of
from .params import look_up
from .stage import Stage, files_under

_LIBRARIES = ("torch", "transformers", "tokenizers", "numpy", "pyarrow", "gensim", "nltk", "dvc")


def made_by(stage: Stage) -> dict[str, Any]:
    code = [str(path) for path in stage.inputs if path not in stage.data]
    return {
        "stage": stage.name,
        "commit": _git("rev-parse", "--verify", "HEAD") or None,
        "code_differs_from_commit": bool(_git("status", "--porcelain", "--", *code)),
        "params": {key: look_up(stage.params, key) for key in stage.param_keys},
        "libraries": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
    }


def model_provenance(stage: Stage, folder: Path, device: str, seed: int) -> dict[str, Any]:
    """The hub commit is among the params. `weights` and `tokenizer` identify the model."""
    data = [file for path in stage.data for file in files_under(path)]
    return made_by(stage) | {
        "seed": seed,
        "device": device,
        "data": {file.as_posix(): sha256_of(file) for file in data},
        "weights": {file.name: sha256_of(file) for file in sorted(folder.glob("*.safetensors"))},
        "tokenizer": sha256_of(folder / "tokenizer.json"),
    }


def _git(*arguments: str) -> str:
    return subprocess.run(["git", *arguments], capture_output=True, text=True).stdout.strip()
