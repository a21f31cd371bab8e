"""A study's folder: the key, the sheets beside it, and later the results."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import InputError
from ..json_files import write_rounded_json
from ..records import Exchange
from .display import as_markdown
from .grids import SUFFIXES
from .key import Key, write_key
from .wording import Wording
from .workbook import workbook_for

KEY, SHEETS, FIGURES, REPORT = "key.json", "sheets", "results.json", "results.md"


def write_study(
    folder: Path, key: Key, exchanges: Mapping[str, Exchange], wording: Wording
) -> None:
    """The folder appears whole or not at all, and never in place of anything."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use, and sheets are never overwritten; name a new folder")
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".partial", dir=folder.parent) as scratch:
        study = Path(scratch, "study")
        (study / SHEETS).mkdir(parents=True)
        write_key(study / KEY, key)
        for rater in key.raters:
            workbook = workbook_for(rater, key, exchanges, wording)
            (study / SHEETS / f"rater-{rater}.xlsx").write_bytes(workbook)
        if folder.exists():
            folder.rmdir()  # Windows renames onto nothing, not even an empty folder
        study.rename(folder)


def find_sheets(folder: Path) -> tuple[list[Path], list[Path]]:
    """The sheets at any depth, and the other files that someone put there."""
    ours = {folder / name for name in (KEY, FIGURES, REPORT)}
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path not in ours
        # The lock files of Excel and LibreOffice, and the resource forks of macOS.
        and not any(part.startswith(("~$", ".")) for part in path.relative_to(folder).parts)
    ]
    sheets = [path for path in files if path.suffix.lower() in SUFFIXES]
    return sheets, [path for path in files if path not in sheets]


def write_results(folder: Path, results: Mapping[str, Any]) -> None:
    with TemporaryDirectory(".partial", ".", folder) as scratch:
        write_rounded_json(Path(scratch, FIGURES), results)
        Path(scratch, REPORT).write_text(as_markdown(results), "utf-8", newline="\n")
        for name in (FIGURES, REPORT):
            Path(scratch, name).replace(folder / name)
