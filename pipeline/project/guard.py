"""What DVC leaves open around a stage: a second copy, edits while it runs, partial outputs."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import InputError
from ..files import partial_path
from .code import require_recorded_code
from .params import PARAMS, read_yaml
from .stage import Stage


def run_guarded(stage: Stage, work: Callable[[], None]) -> None:
    require_recorded_code(stage, "is newer than code.yaml; `dvc repro code` updates that")
    stage.folder.mkdir(parents=True, exist_ok=True)
    done = stage.folder / "done"
    # A killed `dvc` leaves its stage running, and a killed stage leaves its workers.
    with _only_copy(stage, "lock") as waited:
        with workers_lock(stage):
            pass
        outputs = (done, *stage.outs)
        if (
            waited
            and all(map(Path.exists, outputs))
            and done.read_text() == ascii(stage.fingerprint)
        ):
            return  # the run that we waited for had the same inputs, and finished
        remove(done)
        _discard_partial_outputs(stage)
        try:
            work()
            _require_unchanged(stage)
            for output in stage.outs:
                remove(output)
                partial_path(output).replace(output)
        finally:
            _discard_partial_outputs(stage)
        done.write_text(ascii(stage.fingerprint))
        if any(path.is_dir() for path in stage.folder.iterdir()):
            remove(stage.work)


def workers_lock(stage: Stage) -> AbstractContextManager[bool]:
    """Held by the first of a stage's workers."""
    return _only_copy(stage, "workers.lock")


@contextmanager
def _only_copy(stage: Stage, name: str) -> Iterator[bool]:
    """Says whether it had to wait."""
    lock, waited = FileLock(stage.folder / name), False
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run of {stage.name} to end", file=sys.stderr)
        waited = bool(lock.acquire())
    try:
        yield waited
    finally:
        lock.release()


def _require_unchanged(stage: Stage) -> None:
    """DVC hashes inputs after the command, and would record an edit as this result's cause."""
    require_recorded_code(stage, "changed while it ran, so its result is discarded; run it again")
    before, after = stage.fingerprint, stage.take_fingerprint(read_yaml(PARAMS))
    if changed := [name for name in before | after if before.get(name) != after.get(name)]:
        raise InputError(
            f"{', '.join(changed)} changed while {stage.name} ran, so its result is discarded; "
            f"run it again"
        )


def _discard_partial_outputs(stage: Stage) -> None:
    for output in stage.outs:
        remove(partial_path(output))


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
