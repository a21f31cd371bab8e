"""The rows of `systems` in `params.yaml`, and the choice among them in `run`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ..records import Presence

HUMAN = "human"
CLASSIFIERS = ("persona", "relevance", "judge")
WHOLE_LIKELIHOODS = "whole.parquet"  # beside a generator's candidates
NegativeSource = Literal["none", "word2vec", "conceptnet"]


def require_name(name: str) -> None:
    # Names become paths, stage names and words of a command.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name) or name == HUMAN:
        raise ValueError(
            f"{name!r} cannot be a name: use letters, digits, _ and -, and not {HUMAN}"
        )


@dataclass(frozen=True)
class RunSettings:
    systems: tuple[str, ...]
    seeds: tuple[int, ...]

    def __post_init__(self) -> None:
        for key, values in (("systems", self.systems), ("seeds", self.seeds)):
            if not values or len(set(values)) < len(values):
                raise ValueError(f"{key} must list at least one value, and none twice")
        if min(self.seeds) < 0:
            raise ValueError("seeds must be 0 or more")
        for name in self.systems:
            require_name(name)


@dataclass(frozen=True)
class Variant:
    """A system that reuses another's trained model."""

    run: bool
    force: Presence | None = None  # decode with this presence's weight at 1
    cmim: bool | None = None  # None: as the system that it varies
    replies: int | None = None  # answer only this many of the random set

    def __post_init__(self) -> None:
        if self.replies is not None and (self.replies < 1 or not self.force):
            raise ValueError("replies must be above 0, and needs force")


@dataclass(frozen=True)
class System:
    model: dict[str, Any]  # an `Architecture`, which only training needs to know
    negatives: NegativeSource
    cmim: bool  # whether to rerank: by eq. 32, or by `weights`
    variants: dict[str, Variant] = field(default_factory=dict)
    # Of the signals that pick a reply, in place of eq. 32; "dev" is fitted on the tuning set.
    weights: dict[str, float | Literal["dev"]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.weights and not self.cmim:
            raise ValueError("weights need cmim: true, which gives candidates their signals")

    def reranks(self, row: Variant) -> bool:
        return self.cmim if row.cmim is None else row.cmim


def running_rows(name: str, variants: dict[str, Variant]) -> dict[str, Variant]:
    """A system's own row, and those of its variants that are switched on."""
    return {name: Variant(run=True)} | {key: row for key, row in variants.items() if row.run}


def generator_name(system: str, seed: int) -> str:
    """As DVC names the stages of a matrix."""
    return f"{system}-{seed}"


def candidates_name(row: Variant) -> str:
    """Rows that force the same presence share their candidates."""
    part = f"-{row.replies}" if row.replies else ""
    return f"{row.force or 'unforced'}{part}.parquet"


@dataclass(frozen=True)
class Row:
    """A system or a variant at one training seed, and the generator that answers for it."""

    name: str
    seed: int
    generator: str  # as its stages and folders are named
    negatives: NegativeSource
    candidates: str  # the file's name in the generator's folder
    replies: int | None  # as `Variant.replies`


def rows_of_run(setting: Callable[[str, Any], Any]) -> list[Row]:
    """From the settings, which `setting` reads by key and type: a folder may hold other runs."""
    chosen = setting("run", RunSettings)
    systems = {name: setting(f"systems.{name}", System) for name in chosen.systems}
    return [
        Row(
            name,
            seed,
            generator_name(owner, seed),
            system.negatives,
            candidates_name(variant),
            variant.replies,
        )
        for owner, system in systems.items()
        for name, variant in running_rows(owner, system.variants).items()
        for seed in chosen.seeds
    ]
