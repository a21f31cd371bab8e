"""Bring in the run's files: the demo's, the official downloads, or the user's copies of them.

The user's own dialogues stay where they are. A copy would hold whoever has been forgotten.
"""

import shutil
from pathlib import Path

from pipeline.corpus.shards import describe_all, shards_of
from pipeline.corpus.sources import fetch_official
from pipeline.demo.files import write_demo
from pipeline.errors import InputError
from pipeline.json_files import write_rounded_json
from pipeline.project.layout import LOCAL, WORK
from pipeline.project.roles import ROLES
from pipeline.project.source_settings import SourceSettings
from pipeline.project.stage import Stage
from pipeline.records import Language


def run(stage: Stage) -> None:
    sources = stage.setting("sources", SourceSettings)
    paths = {}
    if sources.origin == "demo":
        seed, language = stage.setting("seed", int), stage.setting("language", Language)
        paths = write_demo(sources.demo, seed, stage.work, language)
        if "judge_train" in sources.files:
            del paths["judge_test"]  # it would test a real judge on the demo's pairs
    paths |= {role: LOCAL / source.path for role, source in sources.files.items()}

    is_official = sources.origin == "official"
    downloads = {role for role, source in sources.files.items() if is_official and source.url}
    for role in sorted(sources.files.keys() - downloads):  # before any download starts
        _require_local(paths[role], sources.files[role].obtain)

    folders = {group: stage.outputs.raw(group) for group in set(ROLES.values())}
    described = {}
    for role, path in paths.items():
        if role in sources.private_files:
            described[role] = describe_all(path)
            continue
        target = folders[ROLES[role]] / role / path.name
        target.parent.mkdir()
        if role in downloads:
            fetch_official(sources.files[role], target, WORK / "downloads")
        else:
            for shard in shards_of(path):
                # Never a link: DVC moves its outputs and changes their mode.
                shutil.copyfile(shard, target.with_name(shard.name))
        described[role] = describe_all(target)
    for folder in folders.values():
        if not any(folder.iterdir()):  # DVC has no optional outputs
            (folder / "absent.txt").write_text("sources.files names no file to copy here.\n")
    write_rounded_json(stage.outputs.sources(), {"origin": sources.origin, "files": described})


def _require_local(path: Path, obtain: str) -> None:
    if not all(map(Path.is_file, shards_of(path))):
        advice = obtain or "put it there, or link it with `bipersona run --data`"
        raise InputError(f"{path} is missing: {advice}")
    if linked := [p for p in path.parents if LOCAL in p.parents and p.is_symlink()]:
        raise InputError(f"DVC does not look inside the linked folder {linked[0]}; link its files")
