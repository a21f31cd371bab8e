"""Files as a git commit holds them, or as the working tree does."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError


@dataclass(frozen=True)
class Revision:
    name: str = "the working tree"
    commit: str | None = None

    @classmethod
    def find(cls, name: str) -> "Revision":
        found = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        if found.returncode:
            cause = found.stderr.decode(errors="replace").strip() or "git knows no such commit"
            raise InputError(f"{name}: {cause}")
        return cls(name, found.stdout.decode().strip())

    def read(self, path: Path) -> bytes | None:
        """None if the file is absent. Paths start at the current folder, not at git's top one."""
        if self.commit is None:
            return path.read_bytes() if path.is_file() else None
        shown = _git("show", f"{self.commit}:./{path.as_posix()}")
        return None if shown.returncode else shown.stdout


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], capture_output=True)
