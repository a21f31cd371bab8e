"""The files of one run that a trace reads, and whether its models still match them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..files import sha256_of
from ..json_files import read_json


@dataclass(frozen=True)
class Decoded:
    """Where one system, at one seed, keeps its answers."""

    system: str
    generator: str
    candidates: Path
    rule: Path
    replies: Path
    measured: Path


@dataclass
class RunFiles:
    sources: Path
    filtered: Path
    labelled: Path
    sets: Path
    drills: Path
    negatives: dict[str, Path]  # by source
    provenance: dict[str, Path]  # of each model that learns from the corpus
    negatives_of: dict[str, str]  # each generator's source
    decoded: list[Decoded]
    sampled: dict[str, Path]  # of each classifier that learns from a sample of the corpus
    calibration: Path
    missing: list[str] = field(default_factory=list)
    _hashes: dict[Path, str] = field(default_factory=dict)

    def has(self, *paths: Path) -> bool:
        """Whether all are there. The others are noted, since a trace shows what it can."""
        absent = [path.as_posix() for path in paths if not path.exists()]
        self.missing += [path for path in absent if path not in self.missing]
        return not absent

    def models(self) -> dict[str, dict[str, Any]]:
        """Each model's provenance; that of a classifier which the run leaves out is null."""
        stored = {name: read_json(p) for name, p in self.provenance.items() if self.has(p)}
        return {name: provenance for name, provenance in stored.items() if provenance}

    def sha256(self, path: Path) -> str:
        if path not in self._hashes:
            self._hashes[path] = sha256_of(path)
        return self._hashes[path]
