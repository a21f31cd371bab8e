"""How a classifier is built and what it learns from."""

from dataclasses import dataclass

from ..checks import require_positive
from ..errors import InputError
from ..modeling.settings import BackboneSettings
from ..training.settings import TrainingSettings


@dataclass(frozen=True)
class ClassifierLengths:
    """In tokens. Profiles and replies keep their start; the history keeps its end.

    The judge reads `reply` alone, and only the relevance classifier reads a history.
    """

    profile: int = 96
    history: int = 96
    reply: int = 64

    def __post_init__(self) -> None:
        require_positive(self, "profile", "history", "reply")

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
    max_examples: int  # to train on
    folds: int = 0  # of cross-validation, which trains as many more models; 0 for none
    lengths: ClassifierLengths = ClassifierLengths()

    def __post_init__(self) -> None:
        require_positive(self, "max_examples")
        if self.folds and self.folds < 2:
            raise ValueError(f"folds must be 0 or at least 2, not {self.folds}")

    @property
    def max_dev_examples(self) -> int:
        """Dev is scored several times in a run, so it is kept small."""
        return max(50, self.max_examples // 20)


@dataclass(frozen=True)
class ClassifierTests:
    """The most examples that each classifier is tested on."""

    persona: int
    relevance: int
    judge: int

    def __post_init__(self) -> None:
        require_positive(self, "persona", "relevance", "judge")
