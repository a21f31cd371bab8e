"""`--data`: links to the user's files in `data/local`, or copies where links are not allowed."""

import filecmp
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from ..corpus.shards import shards_of
from ..errors import InputError
from ..json_files import read_json, write_json
from .layout import LOCAL, WORK
from .source_settings import SourceSettings

# What we made, and so may remove. A copy is ours until it is edited or its source is gone.
_LINKS, _COPIES = WORK / "links.json", WORK / "copies.json"


def files_in(folder: Path, sources: SourceSettings) -> dict[str, Path]:
    """The files that these settings read from a folder, by their names there."""
    files = {}
    for role, source in sources.files.items():
        for path in shards_of(folder / source.path):
            if not path.is_file():
                raise InputError(f"{path} is missing (sources.files.{role}.path)")
            files[path.relative_to(folder).as_posix()] = path
    return files


def is_users_own(name: str) -> bool:
    """Whether `data/local` has such a file, and not through `--data`."""
    return all(path.exists() and path not in _ours() for path in shards_of(LOCAL / name))


def _ours() -> list[Path]:
    links = map(Path, read_json(_LINKS) if _LINKS.exists() else ())
    return [*filter(Path.is_symlink, links), *_copies()]


def link_files(files: Mapping[str, Path]) -> None:
    """Leave in `data/local` a link of each name, and no other of ours."""
    targets, ours = {LOCAL / name: path.resolve() for name, path in files.items()}, _ours()
    for link, target in targets.items():
        if os.path.lexists(link) and link not in ours and link.resolve() != target:
            raise InputError(f"{link} is a file of yours, where --data needs a link; move it")
    for link in ours:
        if link.is_symlink() or link.resolve() not in targets.values():
            link.unlink()
    made = [link for link in targets if not link.exists()]  # or the user keeps the file here
    WORK.mkdir(exist_ok=True)
    write_json(_LINKS, list(map(str, made)))
    copies = {}
    for link in made:
        link.parent.mkdir(parents=True, exist_ok=True)
        try:
            link.symlink_to(targets[link])
        except OSError:  # Windows gives few users that right
            copies[link] = targets[link]
    _copy(copies)


def refresh_copies() -> None:
    """A copy does not follow its source as a link does."""
    if copies := _copies():
        _copy(copies)


def _copies() -> dict[Path, Path]:
    stored = read_json(_COPIES) if _COPIES.exists() else {}
    return {
        Path(name): Path(source)
        for name, (source, time) in stored.items()
        if Path(source).is_file() and Path(name).is_file() and Path(name).stat().st_mtime_ns == time
    }


def _copy(copies: dict[Path, Path]) -> None:
    for copy, source in copies.items():
        if not (copy.exists() and filecmp.cmp(source, copy)):
            shutil.copy2(source, copy)
    write_json(_COPIES, {str(c): [str(s), c.stat().st_mtime_ns] for c, s in copies.items()})
