"""A stage as `dvc.yaml` declares it: the only settings, inputs and outputs that it can reach."""

import re
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..engine.compute import ComputeSettings
from ..errors import InputError
from ..files import partial_path, sha256_of
from .layout import DAG, PLAN, WORK, Layout
from .params import PARAMS, look_up, read_yaml, setting

_HASHED_BYTES = 32 << 20  # a larger file is known by its size and time


class Stage:
    def __init__(self, module: str, arguments: Sequence[str]) -> None:
        """`arguments` are the values of the stage's matrix, in its order."""
        self.module, self.params = module, read_yaml(PARAMS)
        definition = read_yaml(DAG)["stages"][module]
        self.item = dict(zip(definition.get("matrix", ()), arguments, strict=True))
        self.key = "-".join(arguments)
        self.name = f"{module}@{self.key}" if arguments else module

        def paths(*sections: str) -> list[Path]:
            entries = (entry for section in sections for entry in definition.get(section, ()))
            return [
                Path(self._resolve(e if isinstance(e, str) else next(iter(e)))) for e in entries
            ]

        self.keys: dict[Path, list[str]] = {PARAMS: []}  # by the file of params that holds them
        for entry in definition.get("params", ()):
            for file, keys in ({PARAMS: [entry]} if isinstance(entry, str) else entry).items():
                self.keys.setdefault(Path(file), []).extend(map(self._resolve, keys))
        self.deps, self.outs = paths("deps"), paths("outs", "metrics", "plots")
        preset = self._resolve("${preset}")
        self.inputs, self.outputs = Layout(preset, self._input), Layout(preset, self._output)
        self.folder = WORK / preset / self.name
        self.fingerprint = self.take_fingerprint(self.params)

    def setting(self, key: str, kind: Any) -> Any:
        if not any(f"{key}.".startswith(f"{declared}.") for declared in self.keys[PARAMS]):
            raise LookupError(f"{self.name} reads {key}, which {DAG} does not list for it")
        return setting(self.params, key, kind)

    def planned(self, part: str, kind: Any) -> Any:
        """A part of this system's entry in `plan.yaml`."""
        if (key := f"{self.item['system']}.{part}") not in self.keys[PLAN]:
            raise LookupError(f"{self.name} reads {key}, which {DAG} does not list for it")
        return setting(read_yaml(PLAN), key, kind)

    @property
    def compute(self) -> ComputeSettings:
        return setting(self.params, "compute", ComputeSettings)

    @cached_property
    def work(self) -> Path:
        """For checkpoints. Only an attempt with the same settings, code and inputs finds them."""
        # By content, however large: a checkout may write the same file anew.
        whole = self.fingerprint | {f.as_posix(): sha256_of(f) for f in self.input_files()}
        folder = self.folder / sha256(repr(whole).encode()).hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def take_fingerprint(self, params: Any) -> dict[str, object]:
        fingerprint = {file.as_posix(): _identify(file) for file in self.input_files()}
        for file, keys in self.keys.items():
            content, prefix = (params, "") if file == PARAMS else (read_yaml(file), f"{file}:")
            fingerprint |= {prefix + key: look_up(content, key, file) for key in keys}
        return fingerprint

    def input_files(self) -> list[Path]:
        """The files that DVC hashes: see .dvcignore."""
        for path in (*self.keys, *self.deps):
            if not path.exists():
                raise InputError(f"{self.name} needs {path}; `dvc repro` or `dvc pull` makes it")
        ignored = re.compile(r"(^|/)__pycache__/|\.partial(/|$)")
        found = (file for path in self.deps for file in (path, *sorted(path.rglob("*"))))
        return [file for file in found if file.is_file() and not ignored.search(file.as_posix())]

    def _resolve(self, template: str) -> str:
        context = {**self.params, "item": self.item, "key": self.key}
        return re.sub(r"\$\{(.+?)\}", lambda found: str(look_up(context, found[1])), template)

    def _input(self, path: Path) -> Path:
        self._declared(path, self.deps)
        return path

    def _output(self, path: Path) -> Path:
        """Where to write it. It moves to its place if the stage succeeds."""
        out = self._declared(path, self.outs)
        partial = partial_path(out) / path.relative_to(out)
        (partial.parent if path.suffix else partial).mkdir(parents=True, exist_ok=True)
        return partial

    def _declared(self, path: Path, declared: Sequence[Path]) -> Path:
        if found := next(filter(path.is_relative_to, declared), None):
            return found
        raise LookupError(f"{self.name} uses {path}, which {DAG} does not list for it")


def _identify(file: Path) -> object:
    status = file.stat()
    if status.st_size > _HASHED_BYTES:
        return status.st_size, status.st_mtime_ns
    return sha256_of(file)
