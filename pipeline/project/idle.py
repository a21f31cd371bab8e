"""Keeping runs away while a command changes the project, and that command away from a run."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dvc.fs import localfs
from dvc.lock import Lock, LockError
from dvc.rwlock import rwlock

from ..errors import InputError

_LOCKS = Path(".dvc/tmp")


@contextmanager
def while_idle(command: str) -> Iterator[None]:
    """DVC holds its lock between stages, and notes a stage's files while it runs."""
    with ExitStack() as locks:
        try:
            if _LOCKS.parent.is_dir():
                _LOCKS.mkdir(exist_ok=True)
                locks.enter_context(Lock(str(_LOCKS / "lock")))
                locks.enter_context(
                    rwlock(str(_LOCKS), localfs, command, [], [str(Path.cwd())], False)
                )
        except LockError:
            raise InputError(
                f"a run is under way in this project, and `bipersona {command}` would break it; "
                f"wait for it to end, or stop it"
            ) from None
        yield
