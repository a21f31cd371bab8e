"""Clearing away the outputs of systems that have left the run."""

from typing import Any

from .guard import remove
from .layout import Layout
from .systems import CLASSIFIERS, HUMAN, generator_name


def generators_of(params: Any) -> set[str]:
    run = params["run"]
    return {generator_name(name, seed) for name in run["systems"] for seed in run["seeds"]}


def drop_other_generators(params: Any) -> None:
    """Outputs of systems that no longer run would enter the hash of the folders that hold them."""
    paths, wanted = Layout(params["preset"]), generators_of(params) | {HUMAN, *CLASSIFIERS}
    gathered = paths.provenance, paths.generator_curve, paths.scored, paths.replies, paths.measured
    for path in (path for folder in gathered for path in folder().glob("*")):
        if path.stem not in wanted:
            remove(path)  # DVC's cache still has it
