"""The rows of `systems` in `params.yaml`, and the choice among them in `run`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ..bounds import Count, CountOrZero
from ..ranking.settings import LIKELIHOOD
from ..records import Presence

HUMAN = "human"
CLASSIFIERS = ("persona", "relevance", "judge")
WHOLE_LIKELIHOODS = "whole.parquet"  # beside a generator's candidates
NEGATIVES, DRILLS = "negatives.tsv", "drills.parquet"  # among a system's supplies
NegativeSource = Literal["none", "word2vec", "conceptnet"]


def require_name(name: str) -> None:
    # Names become paths, stage names and words of a command.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name) or name == HUMAN:
        raise ValueError(
            f"{name!r} cannot be a name: use letters, digits, _ and -, and not {HUMAN}"
        )


@dataclass(frozen=True)
class RunSettings:
    systems: tuple[str, ...]  # those with a model of their own
    variants: tuple[str, ...]  # those that use another's
    seeds: tuple[CountOrZero, ...]

    def __post_init__(self) -> None:
        for key, values in vars(self).items():
            if len(set(values)) < len(values):
                raise ValueError(f"{key} must list no value twice")
        if not (self.systems and self.seeds):
            raise ValueError("systems and seeds must each list at least one value")
        for name in (*self.systems, *self.variants):
            require_name(name)


@dataclass(frozen=True)
class Search:
    """One pass of a generator over the tests. Systems that ask for the same share it."""

    force: Presence | None = None  # decode with this presence's weight at 1
    replies: Count | None = None  # answer only this many of the random set

    @property
    def file(self) -> str:
        part = f"-{self.replies}" if self.replies else ""
        return f"{self.force or 'unforced'}{part}.parquet"


@dataclass(frozen=True)
class System:
    """A generator and a ranker. The generator is its own `model`, or that of another row."""

    ranker: str = LIKELIHOOD
    model: dict[str, Any] | None = None  # a family's settings, which only training needs to know
    negatives: NegativeSource = "none"
    drills: bool = False  # learn from them too
    greedy: bool = False  # one reply, as a server gives at a temperature of 0
    generator: str | None = None
    force: Presence | None = None
    replies: Count | None = None

    def __post_init__(self) -> None:
        if (self.model is None) == (self.generator is None):
            raise ValueError("give either a model, or as generator the row whose model to use")
        if self.generator and (self.negatives != "none" or self.drills or self.greedy):
            raise ValueError("negatives, drills and greedy belong in the row that has the model")
        if self.force and not self.generator:
            raise ValueError("force needs a row of its own, which names this one as its generator")
        if self.replies and not self.force:
            raise ValueError("replies needs force")

    @property
    def search(self) -> Search:
        return Search(self.force, self.replies)


def generator_name(system: str, seed: int | str) -> str:
    """As DVC names the stages of a matrix."""
    return f"{system}-{seed}"


@dataclass(frozen=True)
class Row:
    """A system at one training seed."""

    name: str
    seed: int
    system: System

    @property
    def generator(self) -> str:
        """As its stages and folders are named."""
        return generator_name(self.system.generator or self.name, self.seed)


def rows_of_run(setting: Callable[[str, Any], Any]) -> list[Row]:
    """Each system, then its variants. `setting` reads the settings by key and type."""
    run = setting("run", RunSettings)
    systems = {name: setting(f"systems.{name}", System) for name in (*run.systems, *run.variants)}
    return [
        Row(name, seed, system)
        for owner in run.systems
        for name, system in systems.items()
        if owner == (system.generator or name)
        for seed in run.seeds
    ]
