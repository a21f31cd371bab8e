"""How a model trains."""

from dataclasses import dataclass
from typing import Literal

from ..checks import require_non_negative, require_positive, require_share
from ..modeling.settings import Precision


@dataclass(frozen=True)
class TrainingSettings:
    epochs: int
    batch_size: int  # examples in a step, over all processes
    learning_rate: float  # at the end of the warm-up
    warmup_steps: int
    optimizer: Literal["adamw", "muon"] = "adamw"
    schedule: Literal["linear", "noam"] = "linear"
    micro_batch_size: int = 64  # examples in one pass of one process; bounds memory
    weight_decay: float = 0.01
    clip_norm: float = 1.0
    dropout: float = 0.0
    evaluations: int = 4  # on dev, spread evenly over the run
    checkpoint_seconds: float = 300
    precision: Precision = "auto"

    def __post_init__(self) -> None:
        require_positive(self, "epochs", "batch_size", "micro_batch_size", "evaluations")
        require_positive(self, "learning_rate", "warmup_steps", "clip_norm")
        require_non_negative(self, "weight_decay", "checkpoint_seconds")
        require_share(self, "dropout")

    def rate(self, step: int, steps: int) -> float:
        """The learning rate of a step, counted from 1."""
        if step <= self.warmup_steps:
            return self.learning_rate * step / self.warmup_steps
        if self.schedule == "noam":
            return self.learning_rate * (self.warmup_steps / step) ** 0.5
        return self.learning_rate * (steps + 1 - step) / (steps + 1 - self.warmup_steps)
