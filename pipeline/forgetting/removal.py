"""What has to go, in the project's folder, `.work` and DVC's cache, and its removal."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..corpus.ids import dialogue_of
from ..errors import InputError
from ..evaluation.scores import parse_scores
from ..project.cache import Cache
from ..project.guard import remove
from ..project.layout import LOCAL, LOCK, WORK, Layout
from ..project.locks import drop_stages, md5_of
from ..rating.folder import KEY, find_sheets
from ..rating.key import read_key
from .descent import Descent, has_learnt
from .history import StageRun, preset_of, stage_runs
from .search import columns_of, has_passage, has_rows_of
from .subject import Subject

_EXPERIMENTS = Path(".dvc/tmp/exps")
_NOT_SEARCHED = re.compile(r"\.git|\.venv.*|__pycache__|\..*_cache")
_OUR_PAGE = " · bipersona</title>".encode()
_LINEAGE_FILES = ("lineage.json", "provenance.json")  # of an export, and of a copied model


@dataclass(frozen=True)
class Removal:
    presets: list[str]
    outputs: list[Path]  # of stages, finished or not
    copies: list[Path]  # exports, and the sheets and keys of rating studies
    objects: list[str]  # the hashes of all that DVC may have cached or pushed
    runs: list[StageRun]  # that made those

    def carry_out(self, cache: Cache) -> None:
        """The tables that name the dialogues go last, so that the command can start again."""
        for path in (*self.copies, *self.outputs):
            remove(path)
        for md5 in sorted(self.objects, key=lambda md5: bool(columns_of(cache.path(md5)))):
            if (path := cache.path(md5)).exists():
                path.chmod(0o644)  # Windows removes no file that is read-only
                path.unlink()
        # Without these records, `dvc pull` does not fetch it all again.
        for record in {run.record for run in self.runs if run.record}:
            if record.name == LOCK.name:
                drop_stages(record, [run.name for run in self.runs if run.record == record])
            else:
                record.unlink()


def tables_here(cache: Cache) -> list[Path]:
    """All that may be tables: the cache's files have no suffix."""
    return [*Path("data").glob("*/filtered/*.parquet"), *map(cache.path, cache.hashes())]


def sources() -> set[Path]:
    """The user's own files, which are never changed."""
    return {path.resolve() for path in LOCAL.rglob("*") if path.is_file()}


def project_files(cache: Cache) -> Iterator[Path]:
    """But for DVC's cache, the downloads of public corpora, git's files and the environment."""
    skipped = cache.objects.resolve(), (WORK / "downloads").resolve()
    for folder, folders, names in os.walk("."):
        folders[:] = [
            name
            for name in folders
            if not _NOT_SEARCHED.fullmatch(name) and Path(folder, name).resolve() not in skipped
        ]
        yield from filter(Path.is_file, (Path(folder, name) for name in names))


def plan_removal(subject: Subject, cache: Cache) -> Removal:
    runs = list(stage_runs(cache))
    owners: dict[str, set[str]] = {}  # the paths at which stages put each cached file
    for out in {(o["path"], o["md5"]): o for run in runs for o in run.outs}.values():
        for path, md5 in cache.files_of(out).items():
            owners.setdefault(md5, set()).add(path)
    holders = {md5 for md5 in cache.hashes() if _holds(cache.path(md5), owners.get(md5), subject)}
    for run in runs:  # a copy of the source has what the filter found in it
        made = (md5 for out in run.outs for md5 in cache.files_of(out).values())
        if run.module == "filter" and holders.intersection(made):
            read = (pair for dep in run.deps for pair in cache.files_of(dep).items())
            holders.update(md5 for path, md5 in read if _is_source_copy(path))
    uncached = Path("data").glob("*/filtered/*.parquet")
    paths = [p for md5 in holders for p in owners.get(md5, ())]
    paths += [path.as_posix() for path in uncached if has_rows_of(path, subject.dialogues)]
    presets = set(filter(None, map(preset_of, paths)))

    descent = Descent(runs, cache, holders, presets)
    spoilt = [run for run in runs if any(out["md5"] in descent.spoilt for out in run.outs)]
    places = {Path(out["path"]) for run in spoilt for out in run.outs}
    places |= {Layout(preset).filtered() for preset in presets}
    outputs = [path for path in sorted(places) if not _is_clean(path, descent.clean)]
    outputs += [path for preset in sorted(presets) for path in _leftovers(preset)]
    outputs += [*_EXPERIMENTS.glob("tmp*"), *_EXPERIMENTS.glob("standalone")] * bool(presets)
    others = (path for path in project_files(cache) if not any(map(path.is_relative_to, outputs)))
    copies = [own for path in others for own in _copies(path, subject, descent, presets)]
    kept = {*sources(), Path.cwd().resolve()}

    def ours(paths: Sequence[Path]) -> list[Path]:
        inside = (path for path in paths if not path.is_absolute() and ".." not in path.parts)
        return [p for p in inside if not any(own.is_relative_to(p.resolve()) for own in kept)]

    # A source that DVC tracks can be a link into the cache.
    objects = sorted(md5 for md5 in descent.spoilt if cache.path(md5).resolve() not in kept)
    return Removal(sorted(presets), ours(outputs), ours(copies), objects, spoilt)


def _is_source_copy(path: str) -> bool:
    return "/raw/corpus/" in path and not path.endswith("/absent.txt")


def _holds(file: Path, paths: set[str] | None, subject: Subject) -> bool:
    """Lineage decides for a stage's output. A copy of a source, or a stray file, is read."""
    if has_rows_of(file, subject.dialogues):
        return True
    if paths is None:
        with file.open("rb") as opened:  # the report has no run cache, and can quote any model
            if _OUR_PAGE in opened.read(2048):
                return True
    return (not paths or any(map(_is_source_copy, paths))) and has_passage(file, subject.passages)


def _is_clean(output: Path, clean: set[str]) -> bool:
    return all(md5_of(path) in clean for path in (output, *output.rglob("*")) if path.is_file())


def _leftovers(preset: str) -> Iterator[Path]:
    """What stages left half done, and the results in git of a run that put replies there."""
    yield from WORK.glob(f"{preset}/*/*/")
    for folder in ("data", "models", "metrics"):
        yield from Path(folder, preset).rglob("*.partial")
    paths = Layout(preset)
    if any("reply" in parse_scores(p.read_bytes(), str(p)) for p in paths.scores().glob("*.jsonl")):
        yield from (paths.scores(), paths.results("report.md"))


def _copies(file: Path, subject: Subject, descent: Descent, presets: set[str]) -> list[Path]:
    """If the file marks a copy of a model that has to go, or a study that quotes the subject."""
    if file.name in _LINEAGE_FILES and md5_of(file) in descent.spoilt and has_learnt(file):
        return [file.parent] if any(file.parent.glob("*.safetensors")) else []
    if file.name != KEY:
        return []
    try:
        key = read_key(file)
    except InputError:  # another file of that name
        return []
    replies = "\n".join(item.reply for item in key.items).lower()
    is_quoted = re.split("[ ,]", key.run)[0] in presets and any(
        re.search(f"(?<![a-z]){word}(?![a-z])", replies) for word in subject.words
    )
    if is_quoted or {dialogue_of(item.exchange) for item in key.items} & {*subject.dialogues}:
        ids = {item.id_for(rater) for item in key.items for rater in key.raters}
        return [*(own for own in find_sheets(file.parent)[0] if has_passage(own, ids)), file]
    return []
