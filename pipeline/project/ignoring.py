"""Keeping out of git the files with users' text that a command reads or writes."""

import re
import sys
from pathlib import Path

from ..errors import printable
from .layout import DAG
from .provenance import git


def keep_out_of_git(*paths: Path) -> None:
    """Through `.git/info/exclude`, which is never committed: a file's name can hold a person's."""
    if not DAG.exists() or not (found := git("rev-parse", "--show-toplevel")):
        return
    top, here = Path(found).resolve(), Path.cwd().resolve()
    places = ((own.resolve(), own.parent.resolve() / own.name) for own in paths)  # a link has two
    for path in dict.fromkeys(place for both in places for place in both):
        if not path.is_relative_to(top) or here.is_relative_to(path):
            continue
        if git("--literal-pathspecs", "ls-files", "--", str(path)):
            advice = "`git rm -r --cached` ends that, and what is committed stays in the history"
            print(printable(f"Warning: git tracks {path}; {advice}."), file=sys.stderr)
        if not git("check-ignore", "--no-index", "--", str(path)):
            _exclude(path.relative_to(top))


def _exclude(path: Path) -> None:
    pattern = re.sub(r"[][*?\\ ]", r"\\\g<0>", path.as_posix()).replace("\n", "?")
    excludes = Path(git("rev-parse", "--git-path", "info/exclude"))
    excludes.parent.mkdir(exist_ok=True)
    with excludes.open("a", encoding="utf-8", errors="surrogateescape", newline="\n") as file:
        file.write(f"\n/{pattern}\n")
