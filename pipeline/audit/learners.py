"""Which models learnt from a dialogue, by their provenance and the files as they are now."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..classifiers.sampled import read_sampled
from .files import RunFiles
from .lookup import find_row, turns_among

_SPLITS = ("train", "dev")

Use = Literal["trained", "validated", "not_sampled", "unused", "stale"]


@dataclass(frozen=True)
class Learner:
    model: str
    use: Use
    turns: list[int] = field(default_factory=list)  # the replies that a classifier sampled
    changed: list[str] = field(default_factory=list)  # the files that make it stale


def learners(dialogue: str, turn: int | None, files: RunFiles) -> Iterator[Learner]:
    """Each model is asked about its own inputs, which may be older than the filter's outputs."""
    holds: dict[Path, bool] = {}
    for name, provenance in files.models().items():
        hashes = {Path(path): digest for path, digest in provenance["data"].items()}
        inputs = {path.stem: path for path in hashes if path.name.endswith(".parquet")}
        if not hashes:  # it is not trained
            yield Learner(name, "unused")
            continue
        if not files.has(*inputs.values()):
            continue
        if changed := [p.as_posix() for p in inputs.values() if files.sha256(p) != hashes[p]]:
            yield Learner(name, "stale", changed=changed)
            continue
        if "dev" not in inputs:  # the judge, which carves its dev from its pairs
            yield from _by_sample(name, dialogue, turn, files)
            continue
        for path in inputs.values() - holds.keys():
            holds[path] = find_row(path, "id", dialogue) is not None
        split = next((split for split, path in inputs.items() if holds[path]), None)
        use: Use = "validated" if split == "dev" else "trained"  # on the train split, or on drills
        if split is None:
            yield Learner(name, "unused")
        elif name not in files.sampled:
            yield Learner(name, use)
        elif files.has(files.sampled[name]):
            turns = turns_among(read_sampled(files.sampled[name])[split], dialogue, turn)
            yield Learner(name, use if turns else "not_sampled", turns)


def _by_sample(name: str, dialogue: str, turn: int | None, files: RunFiles) -> Iterator[Learner]:
    if files.has(files.sampled[name]):
        sampled = read_sampled(files.sampled[name])
        trained, validated = (turns_among(sampled[split], dialogue, turn) for split in _SPLITS)
        use: Use = "trained" if trained else "validated" if validated else "not_sampled"
        yield Learner(name, use, trained or validated)
