"""Which results descend from some dialogues. One is clean only if its lineage proves it so."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..json_files import read_json
from ..project.cache import Cache
from ..project.locks import Entry
from .history import StageRun, preset_of

# These keep each dialogue in a row of its own, so that their files are judged one by one.
_ROW_BY_ROW = ("filter", "label", "pairs")
# These write counts, or what does not come from the dialogues.
_WITHOUT_TEXT = (
    *("code", "check", "fetch", "lengths", "conceptnet_import"),
    *("classifier_tests", "metrics"),
)


class Descent:
    def __init__(
        self, runs: Sequence[StageRun], cache: Cache, holders: set[str], presets: set[str]
    ) -> None:
        """`holders` are the hashes of the files with those dialogues, and `presets` have them."""
        self._cache, self._holders, self._presets = cache, holders, presets
        self._made = self.hashes(out for run in runs for out in run.outs)
        self.clean: set[str] = set()
        while ready := {index for index, run in enumerate(runs) if self._is_innocent(run)}:
            for index in ready:
                self.clean.update(
                    *(self._clean_parts(runs[index], out) for out in runs[index].outs)
                )
            runs = [run for index, run in enumerate(runs) if index not in ready]
        self.spoilt = (self._made | holders) - self.clean

    def hashes(self, items: Iterable[Entry]) -> set[str]:
        """Their own, and those of the files in them."""
        once = {item["md5"]: item for item in items}
        return set(once).union(*(self._cache.files_of(item).values() for item in once.values()))

    def _is_innocent(self, run: StageRun) -> bool:
        if run.module in (*_ROW_BY_ROW, *_WITHOUT_TEXT):
            return True
        records = (self._cache.path(o["md5"]) for o in run.outs if "/provenance/" in o["path"])
        if any(path.exists() and not has_learnt(path) for path in records):
            return True
        return all(
            dep["md5"] in self.clean
            for dep in run.deps
            if preset_of(dep["path"]) in self._presets or dep["md5"] in self._made
        )

    def _clean_parts(self, run: StageRun, out: Entry) -> set[str]:
        parts = self.hashes([out])
        clean = parts - self._holders
        if run.module in _ROW_BY_ROW and preset_of(out["path"]) in self._presets:
            clean = {md5 for md5 in clean if self._cache.path(md5).exists()}  # or it went unread
        return clean if clean == parts else clean - {out["md5"]}


def has_learnt(provenance: Path) -> bool:
    """A prompted model, or a bot that runs elsewhere, names no data."""
    return bool((read_json(provenance) or {}).get("data"))
