"""What the families have in common whose bot runs elsewhere, and gives only text.

The `MODEL` of such a family is a `Generator`, made from its settings and an `Outside`.
"""

from pathlib import Path
from typing import Literal, NamedTuple

from ..engine.training.settings import TrainingSettings
from .settings import ModelSettings

RECORDED = "replies.parquet"


class OutsideSettings(ModelSettings, frozen=True, kw_only=True):
    profiles: Literal["both"] = "both"

    @property
    def profiles_needed(self) -> int:
        return 0

    def training_from(self, shared: TrainingSettings) -> None:
        return None


class Outside(NamedTuple):
    folder: Path  # the generator's
    work: Path  # for what lets a stopped run resume
    max_tokens: int
