"""The scan after a removal, and its receipt, which has ids and counts and so may be committed."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..json_files import write_json
from ..project.cache import Cache
from ..project.layout import LOCAL, Layout
from ..project.provenance import git, present_commit
from ..project.systems import CLASSIFIERS
from .history import preset_of
from .removal import Removal, project_files, sources
from .search import has_passage, has_rows_of
from .subject import Subject

FORMAT_VERSION = 1
_RECEIPTS = Path("receipts")
_TRAINING = ("word2vec", *CLASSIFIERS, "finetune")


@dataclass(frozen=True)
class Scan:
    files: int
    sources: list[Path]  # that still have a passage
    others: list[Path]


def scan(subject: Subject, cache: Cache) -> Scan:
    files = {path.resolve() for path in (*project_files(cache), *map(cache.path, cache.hashes()))}
    found = {
        path
        for path in files
        if has_rows_of(path, subject.dialogues) or has_passage(path, subject.passages)
    }
    return Scan(len(files), sorted(found & sources()), sorted(found - sources()))


def to_retrain(removal: Removal) -> list[str]:
    """Each preset's present models, as `PRESET: STAGE`."""
    present = (run for run in removal.runs if run.record and run.name and run.module in _TRAINING)
    return sorted({f"{preset_of(run.outs[0]['path'])}: {run.name}" for run in present})


def out_of_reach(removal: Removal, remotes: list[str]) -> list[dict[str, Any]]:
    """Each place, with the commands for it."""
    places: dict[str, list[str]] = {
        "Your source files and their backups. Delete the records there too; a public corpus "
        "or the demo's is copied again by the next run": [f"ls -l {LOCAL.as_posix()}"]
    }
    if remotes:
        places[
            "DVC's remotes. Delete the receipt's objects under files/md5, or after the next run "
            "and its push, all that this checkout does not use, which includes other presets' runs"
        ] = [f"dvc gc --workspace --cloud --remote {name}" for name in remotes]
    for paths in map(Layout, removal.presets):
        scores, report = paths.scores().as_posix(), paths.results("report.md").as_posix()
        if git(
            "log", "--all", "--reflog", "-1", "--format=%h", '-G"columns".*"reply"', "--", scores
        ):
            places[f"git's history, in which {scores} has replies, and every clone of it"] = [
                f"git filter-repo --force --invert-paths --path {scores} --path {report}",
                "git push --force --mirror URL",
            ]
    places["Other branches and clones, which can make or pull it all again"] = [
        "git merge BRANCH_WITH_THIS_RECEIPT",
        "bipersona forget ...  # the same command, in each clone",
    ]
    places["Models, sheets and reports that have left this folder, and bots that were asked"] = []
    return [{"place": place, "commands": commands} for place, commands in places.items()]


def write_receipt(
    subject: Subject, removal: Removal, found: Scan, places: list[dict[str, Any]]
) -> Path:
    """A file that the user named is only counted, since its name can hold a person's."""
    now = datetime.now(UTC)
    receipt = {
        "format": FORMAT_VERSION,
        "time": now.isoformat(timespec="seconds"),
        "commit": present_commit()["commit"],
        "forgotten": {"people": subject.people, "dialogues": subject.dialogues},
        "removed": {
            "outputs": [path.as_posix() for path in removal.outputs],
            "exports_and_rating_files": len(removal.copies),
            "objects": removal.objects,
        },
        "retrain": to_retrain(removal),
        "scan": {
            "files": found.files,
            "passages": len(subject.passages),
            "sources_with_one": len(found.sources) if subject.passages else None,
            "other_files_with_one": len(found.others) if subject.passages else None,
        },
        "out_of_reach": places,
    }
    _RECEIPTS.mkdir(exist_ok=True)
    write_json(path := _RECEIPTS / f"{now:%Y-%m-%d-%H%M%S-%f}.json", receipt)
    return path
