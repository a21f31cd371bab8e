"""Files as a git commit holds them, or as the working tree does."""

import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import InputError


@dataclass(frozen=True)
class Revision:
    name: str = "the working tree"
    commit: str | None = None

    @classmethod
    def find(cls, name: str) -> "Revision":
        """A clone in CI has the base branch as `origin/NAME`, or if it is shallow, not at all."""
        branch = name.removeprefix("origin/")
        remote = f"refs/remotes/origin/{branch}"
        commit = _commit(name) or _commit(remote)
        if not commit and _git("rev-parse", "--is-shallow-repository").stdout.strip() == b"true":
            _git("fetch", "--quiet", "--depth=1", "origin", f"refs/heads/{branch}:{remote}")
            commit = _commit(remote)
        if not commit:
            cause = _git("rev-parse").stderr.decode(errors="replace").strip()
            raise InputError(f"{name}: {cause or 'git knows no such commit'}")
        return cls(name, commit)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """With its files in the current folder. None of them is run."""
        if self.commit is None:
            yield
            return
        with TemporaryDirectory() as folder:
            with tarfile.open(fileobj=BytesIO(_git("archive", self.commit).stdout)) as archive:
                archive.extractall(folder, [own for own in archive if own.isfile()], filter="data")
            with chdir(folder):
                yield

    def read(self, path: Path) -> bytes | None:
        """None if the file is absent. Paths start at the current folder, not at git's top one."""
        if self.commit is None:
            return path.read_bytes() if path.is_file() else None
        shown = _git("show", f"{self.commit}:./{path.as_posix()}")
        return None if shown.returncode else shown.stdout


def _commit(name: str) -> str:
    found = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return found.stdout.decode().strip()


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], capture_output=True)
