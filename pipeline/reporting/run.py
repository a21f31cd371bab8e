"""Everything that the report says about a run, as the stages stored it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from ..interview.questions import Interview
from ..records import Exchange, Generation, Language
from .blocks import Private
from .overview import in_rank_order


@dataclass(frozen=True)
class FinishedRun:
    settings: Mapping[str, Any]  # with their defaults, and of the systems only those that ran
    is_private: bool  # the corpus is the user's own
    summary: Mapping[str, Any]
    details: dict[str, Any]
    card: Mapping[str, Any]
    provenance: dict[str, Any]
    stages: Mapping[str, Any]  # as dvc.yaml defines them
    curves: Mapping[str, Sequence[Sequence[Mapping[str, str]]]]  # a model's CSV rows, by seed
    tests: Mapping[str, Sequence[Exchange]]  # by set
    questions: Sequence[Exchange]  # of the interviews
    interviews: Mapping[str, Interview]  # by set
    scores: Mapping[str, pd.DataFrame]  # by system; of a private corpus, without any text
    replies: Mapping[tuple[str, int], Mapping[str, str]]  # by system and seed, then by id
    shown: Sequence[Exchange]  # `contexts.choose_contexts`; the first is the case study
    generations: Mapping[str, Mapping[str, Generation]]  # for those, by system, at the first seed

    @property
    def language(self) -> Language:
        return self.settings["language"]

    @cached_property
    def systems(self) -> list[str]:
        """In the order of the report's tables, and without the human row."""
        return [name for name in in_rank_order(self.summary) if name in self.settings["systems"]]

    @property
    def seeds(self) -> Sequence[int]:
        return self.settings["run"]["seeds"]

    def guarded(self, text: str) -> str:
        """For a text that may come from the corpus's files, or name them."""
        return Private(text) if self.is_private else text
