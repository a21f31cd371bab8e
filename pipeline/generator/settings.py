"""What tells one generator from another, and how much text any of them reads."""

from dataclasses import dataclass

from ..checks import require_non_negative, require_positive
from ..modeling.settings import BackboneSettings
from ..training.settings import TrainingSettings


@dataclass(frozen=True)
class Architecture:
    # True: BPDG's fusion of both profiles and the context (paper 1).
    # False: the robot's profile and the history in one sequence (paper 2).
    fusion: bool
    attribute_embeddings: bool = False
    lm_weight: float = 0.0  # lambda 1 of eq. 25
    presence_weight: float = 0.0  # lambda 2
    unlikelihood_weight: float = 0.0

    def __post_init__(self) -> None:
        require_non_negative(self, "lm_weight", "presence_weight", "unlikelihood_weight")
        for field in ("attribute_embeddings", "lm_weight", "presence_weight"):
            if getattr(self, field) and not self.fusion:
                raise ValueError(f"{field} needs fusion: true")


@dataclass(frozen=True)
class Lengths:
    """In tokens. Longer profiles and turns are cut; a longer history loses its oldest turns."""

    profile: int
    turn: int
    context: int

    def __post_init__(self) -> None:
        require_positive(self, "profile", "turn", "context")
        if self.context < self.turn:
            raise ValueError(f"context ({self.context}) must be at least turn ({self.turn})")


@dataclass(frozen=True)
class GeneratorSettings:
    backbone: BackboneSettings
    lengths: Lengths
    training: TrainingSettings
