"""Clearing away the outputs of systems that have left the run."""

from pathlib import Path
from typing import Any

from .guard import remove
from .systems import CLASSIFIERS, HUMAN, generator_name

# Folders with an entry for each trained generator, named as its stages are.
_PER_GENERATOR = (
    "data/{}/replies",
    "data/{}/measured",
    "data/{}/scored",
    "data/{}/provenance",
    "metrics/{}/curves/generators",
)


def generators_of(params: Any) -> set[str]:
    run = params["run"]
    return {generator_name(name, seed) for name in run["systems"] for seed in run["seeds"]}


def drop_other_generators(params: Any) -> None:
    """Outputs of systems that no longer run would enter the hash of the folders that hold them."""
    wanted = generators_of(params) | {HUMAN, *CLASSIFIERS}
    for folder in _PER_GENERATOR:
        for path in Path(folder.format(params["preset"])).glob("*"):
            if path.stem not in wanted:
                remove(path)  # DVC's cache still has it
