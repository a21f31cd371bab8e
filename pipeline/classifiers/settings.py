"""How a classifier is built and what it learns from."""

from dataclasses import dataclass

from ..checks import require_positive
from ..modeling.settings import BackboneSettings
from ..training.settings import TrainingSettings


@dataclass(frozen=True)
class ClassifierLengths:
    """In tokens. Profiles and replies keep their start; the history keeps its end."""

    profile: int = 96
    history: int = 96
    reply: int = 64

    def __post_init__(self) -> None:
        require_positive(self, "profile", "history", "reply")


@dataclass(frozen=True)
class ClassifierSettings:
    backbone: BackboneSettings
    training: TrainingSettings
    max_train_examples: int
    max_test_examples: int
    lengths: ClassifierLengths = ClassifierLengths()

    def __post_init__(self) -> None:
        require_positive(self, "max_train_examples", "max_test_examples")

    @property
    def max_dev_examples(self) -> int:
        """Dev is scored several times in a run, so it is kept smaller than the test."""
        return -(-self.max_test_examples // 3)
