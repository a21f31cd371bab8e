"""How a classifier is built and what it learns from."""

from dataclasses import dataclass
from typing import Literal

from ..bounds import Count
from ..engine.modeling.settings import BackboneSettings
from ..engine.training.settings import TrainingSettings
from ..errors import InputError


@dataclass(frozen=True)
class ClassifierLengths:
    """In tokens. Profiles and replies keep their start; the history keeps its end.

    The judge reads `reply` alone, and only the relevance classifier reads a history.
    """

    profile: Count = 96
    history: Count = 96
    reply: Count = 64

    def require_window(self, window: int) -> None:
        separators = 4
        needed = max(2 * self.profile + self.history, self.reply) + self.reply + separators
        if needed > window:
            raise InputError(
                f"a classifier's lengths allow {needed} tokens, but it has {window} positions"
            )


@dataclass(frozen=True)
class ClassifierSettings:
    backbone: BackboneSettings
    training: TrainingSettings
    max_examples: Count  # to train on
    folds: int = 0  # of cross-validation, which trains as many more models; 0 for none
    lengths: ClassifierLengths = ClassifierLengths()

    def __post_init__(self) -> None:
        if self.folds and self.folds < 2:
            raise ValueError(f"folds must be 0 or at least 2, not {self.folds}")

    @property
    def max_dev_examples(self) -> int:
        """Dev is scored several times in a run, so it is kept small."""
        return max(50, self.max_examples // 20)


@dataclass(frozen=True)
class RelevanceSettings(ClassifierSettings):
    model: Literal["matcher", "joint"] = "matcher"  # joint is paper 1's eq. 29


CLASSIFIER_SETTINGS = {
    "persona": ClassifierSettings,
    "relevance": RelevanceSettings,
    "judge": ClassifierSettings,
}


@dataclass(frozen=True)
class ClassifierTests:
    """The most examples that each classifier is tested on."""

    persona: Count
    relevance: Count
    judge: Count
