"""Bring in the run's files: the demo's, the official downloads, or the user's own copies."""

import shutil
from pathlib import Path

from pipeline.corpus.sources import describe, fetch_official
from pipeline.demo.files import write_demo
from pipeline.errors import InputError
from pipeline.figures import write_figures
from pipeline.project.origins import LOCAL, ROLES, SourceSettings
from pipeline.project.stage import WORK, Stage


def run(stage: Stage) -> None:
    sources = stage.setting("sources", SourceSettings)
    if sources.origin == "demo":
        local = write_demo(sources.demo, stage.setting("seed", int), stage.work)
    else:
        local = {role: LOCAL / source.path for role, source in sources.files.items()}
    folders = {group: stage.output_folder(group) for group in set(ROLES.values())}
    described = {}
    for role, path in local.items():
        target = folders[ROLES[role]] / role / path.name
        target.parent.mkdir()
        if sources.origin == "official":
            fetch_official(sources.files[role], target, WORK / "downloads")
        else:
            _copy(path, target)
        described[role] = describe(target)
    write_figures(stage.output("sources.json"), {"origin": sources.origin, "files": described})


def _copy(path: Path, target: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path} is missing; `bipersona run --data DIR` links it from your folder")
    shutil.copyfile(path, target)  # never a link: DVC moves its outputs and changes their mode
