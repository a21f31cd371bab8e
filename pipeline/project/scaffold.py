"""A new project: the package's own code and DAG, copied unchanged into git and DVC."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from ..errors import InputError
from .presets import default_params_file

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries these inside the package; in a checkout they lie beside it.
_TOP = _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent
_FILES = (
    "dvc.yaml",
    "CHANGELOG.md",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    "data/local/README.md",
    "exclusions.txt",
)
WORKFLOW = Path(".github/workflows/compare.yml")
# All that `compare` imports, so that CI need not install torch.
_GATE_LIBRARIES = (
    *("filelock", "isal", "msgspec", "nltk", "numpy", "pandas", "pyarrow", "ruamel.yaml"),
    *("ruamel.yaml.clib", "scipy", "statsmodels", "typer", "xxhash"),
)


def create_project(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty; name a new folder")
    if not shutil.which("git"):
        raise InputError("a project needs git, which is not on PATH")
    skipped = shutil.ignore_patterns("__pycache__", "template")
    shutil.copytree(_PACKAGE, folder / "pipeline", ignore=skipped)
    shutil.copytree(_TOP / "stages", folder / "stages", ignore=skipped)
    shutil.copyfile(default_params_file(), folder / "params.yaml")
    dvc = [sys.executable, "-m", "dvc"]
    for command in (
        ["git", "init", "--quiet", "--initial-branch=main"],
        [*dvc, "init", "--quiet"],
        [*dvc, "config", "core.analytics", "false"],
    ):
        subprocess.run(command, cwd=folder, check=True, env={**os.environ, "DVC_NO_ANALYTICS": "1"})
    for name in _FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(_TOP / name, folder / name)
    (folder / WORKFLOW).parent.mkdir(parents=True)
    (folder / WORKFLOW).write_text(_workflow(), "utf-8", newline="\n")


def _workflow() -> str:
    """With this environment's versions."""
    libraries = " ".join(f"{name}=={version(name)}" for name in _GATE_LIBRARIES)
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    template = (_PACKAGE / "project/workflow.yaml").read_text("utf-8")
    return template.replace("PYTHON", python).replace("LIBRARIES", libraries)
