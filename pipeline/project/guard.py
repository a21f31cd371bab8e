"""What DVC leaves open around a stage: a second copy, edits while it runs, partial outputs."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from .params import PARAMS, read_yaml
from .stage import Stage, partial_path


@contextmanager
def guarded(stage: Stage) -> Iterator[None]:
    stage.folder.mkdir(parents=True, exist_ok=True)
    with _only_copy(stage):
        _discard_partial_outputs(stage)
        try:
            yield
            _require_unchanged(stage)
            for output in stage.outputs:
                remove(output)
                partial_path(output).replace(output)
        finally:
            _discard_partial_outputs(stage)
        remove(stage.work)


@contextmanager
def _only_copy(stage: Stage) -> Iterator[None]:
    """A killed `dvc` leaves its stage running."""
    lock = FileLock(stage.folder / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run of {stage.name} to end", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _require_unchanged(stage: Stage) -> None:
    """DVC hashes inputs after the command, and would record an edit as this result's cause."""
    before, after = stage.fingerprint, stage.take_fingerprint(read_yaml(PARAMS))
    if changed := [name for name in before | after if before.get(name) != after.get(name)]:
        raise InputError(
            f"{', '.join(changed)} changed while {stage.name} ran, so its result is discarded; "
            f"run it again"
        )


def _discard_partial_outputs(stage: Stage) -> None:
    for output in stage.outputs:
        remove(partial_path(output))


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
