"""How a model trains."""

from dataclasses import dataclass
from typing import Literal

from ...bounds import Count, NonNegative, Positive, Share
from ..modeling.settings import Precision


@dataclass(frozen=True)
class TrainingSettings:
    epochs: Count
    batch_size: Count  # examples in a step, over all processes
    learning_rate: Positive  # at the end of the warm-up
    warmup_steps: Count
    optimizer: Literal["adamw", "muon"] = "adamw"
    schedule: Literal["linear", "noam"] = "linear"
    weight_decay: NonNegative = 0.01
    clip_norm: Positive = 1.0
    dropout: Share = 0.0
    evaluations: Count = 4  # on dev, spread evenly over the run
    precision: Precision = "auto"

    def rate(self, step: int, steps: int) -> float:
        """The learning rate of a step, counted from 1."""
        if step <= self.warmup_steps:
            return self.learning_rate * step / self.warmup_steps
        if self.schedule == "noam":
            return self.learning_rate * (self.warmup_steps / step) ** 0.5
        return self.learning_rate * (steps + 1 - step) / (steps + 1 - self.warmup_steps)
