"""A stage as `dvc.yaml` declares it: the only settings, inputs and outputs that it can reach."""

import re
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import partial_path, sha256_of
from .params import PARAMS, look_up, read_yaml, setting

DAG = Path("dvc.yaml")
WORK = Path(".work")

_HASHED_BYTES = 32 << 20  # a larger file is known by its size and time


class Stage:
    def __init__(self, name: str, arguments: Sequence[str]) -> None:
        """`arguments` are the values of the stage's matrix, in its order."""
        self.params = read_yaml(PARAMS)
        definition = read_yaml(DAG)["stages"][name]
        self.item = dict(zip(definition.get("matrix", ()), arguments, strict=True))
        self.key = "-".join(arguments)
        self.name = f"{name}@{self.key}" if arguments else name

        def declared(*sections: str) -> list[str]:
            entries = [entry for section in sections for entry in definition.get(section, ())]
            return [self._resolve(e if isinstance(e, str) else next(iter(e))) for e in entries]

        self.param_keys = declared("params")
        self.inputs = list(map(Path, declared("deps")))
        self.data = [path for path in self.inputs if path.parts[0] not in ("pipeline", "stages")]
        self.outputs = list(map(Path, declared("outs", "metrics", "plots")))
        self.folder = WORK / self._resolve("${preset}") / self.name
        self.fingerprint = self.take_fingerprint()

    def _resolve(self, template: str) -> str:
        context = {**self.params, "item": self.item, "key": self.key}
        return re.sub(r"\$\{(.+?)\}", lambda found: str(look_up(context, found[1])), template)

    def setting(self, key: str, kind: Any) -> Any:
        if not any(f"{key}.".startswith(f"{declared}.") for declared in self.param_keys):
            raise LookupError(f"{self.name} reads {key}, which {DAG} does not list for it")
        return setting(self.params, key, kind)

    def input(self, part: str) -> Path:
        """The one dependency outside the code whose path has this part."""
        return _only(self.data, part)

    def output(self, part: str) -> Path:
        """Where to write the output whose path has this part. It moves there on success."""
        partial = partial_path(_only(self.outputs, part))
        partial.parent.mkdir(parents=True, exist_ok=True)
        return partial

    def output_folder(self, part: str) -> Path:
        folder = self.output(part)
        folder.mkdir(exist_ok=True)
        return folder

    @cached_property
    def work(self) -> Path:
        """For checkpoints. Only an attempt with the same settings, code and inputs finds them."""
        # By content, however large: a checkout may write the same file anew.
        whole = self.fingerprint | {f.as_posix(): sha256_of(f) for f in self._input_files()}
        folder = self.folder / sha256(repr(whole).encode()).hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def take_fingerprint(self, params: Any = None) -> dict[str, object]:
        fingerprint = {key: look_up(params or self.params, key) for key in self.param_keys}
        return fingerprint | {file.as_posix(): _identify(file) for file in self._input_files()}

    def _input_files(self) -> list[Path]:
        for path in self.inputs:
            if not path.exists():
                raise InputError(f"{self.name} needs {path}; `dvc repro` or `dvc pull` makes it")
        return [file for path in self.inputs for file in files_under(path)]


def _only(paths: Sequence[Path], part: str) -> Path:
    # The first two parts are a top folder and the preset, which may have any name.
    found = [p for p in paths if f"/{part}/" in f"/{'/'.join(p.parts[2:] or p.parts)}/"]
    if len(found) != 1:
        raise LookupError(f"{DAG} lists {len(found)} paths with {part} for this stage")
    return found[0]


def files_under(path: Path) -> list[Path]:
    """The files that DVC hashes: see .dvcignore."""
    if not path.is_dir():
        return [path]
    ignored = re.compile(r"(^|/)__pycache__/|\.partial(/|$)")
    return sorted(p for p in path.rglob("*") if p.is_file() and not ignored.search(p.as_posix()))


def _identify(file: Path) -> object:
    status = file.stat()
    if status.st_size > _HASHED_BYTES:
        return status.st_size, status.st_mtime_ns
    return sha256_of(file)
