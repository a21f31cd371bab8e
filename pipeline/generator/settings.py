"""What tells one generator from another, and what they all share."""

from dataclasses import dataclass
from typing import Literal

from ..checks import require_non_negative, require_positive
from ..modeling.settings import BackboneSettings
from ..records import Presence
from ..training.settings import TrainingSettings

# The keys and values that a fused reply attends to: those of the same layer of the encoder, or
# each layer's projections of the encoder's final output, as in paper 1.
MemorySource = Literal["layer", "final"]

_NEEDS_KIND = {
    "fusion": "fused",
    "attribute_embeddings": "fused",
    "separate_encoder": "fused",
    "lm_weight": "fused",
    "choice_weight": "concatenated",
}


@dataclass(frozen=True)
class Architecture:
    # fused: a reply attends apart to each profile, the context and itself (paper 1).
    # concatenated: profiles, history and reply are one sequence (paper 2).
    # branched: as concatenated, but a reply is written under a presence, which it predicts.
    # recurrent: a GRU encoder and decoder.
    kind: Literal["fused", "concatenated", "branched", "recurrent"]
    profiles: Literal["none", "robot", "both"]  # those that a reply attends to
    fusion: Literal["presence", "average", "add", "mean", "max"] | None = None
    attribute_embeddings: bool = False
    separate_encoder: bool = False
    pretrained: bool = True
    lm_weight: float = 0.0  # lambda 1 of eq. 25
    presence_weight: float = 0.0  # lambda 2: of the loss on the predicted presence
    choice_weight: float = 0.0  # TransferTransfo's choice of the true next reply
    unlikelihood_weight: float = 0.0

    def __post_init__(self) -> None:
        require_non_negative(
            self, "lm_weight", "presence_weight", "choice_weight", "unlikelihood_weight"
        )
        for field, kind in _NEEDS_KIND.items():
            if getattr(self, field) and self.kind != kind:
                raise ValueError(f"{field} needs kind: {kind}")
        if self.kind == "fused" and not self.fusion:
            raise ValueError("kind: fused needs a fusion")
        if self.presence_weight and not self.predicts_presence:
            raise ValueError("presence_weight needs fusion: presence, or kind: branched")
        if self.kind == "branched" and not (self.presence_weight and self.profiles == "both"):
            raise ValueError("kind: branched needs profiles: both and a presence_weight")
        if self.profiles == "none" and self.fusion not in (None, "average"):
            raise ValueError(f"fusion: {self.fusion} needs a profile to attend to")
        if self.kind == "recurrent" and self.profiles != "none":
            raise ValueError("kind: recurrent reads the history alone, so it needs profiles: none")

    @property
    def profile_count(self) -> int:
        return ("none", "robot", "both").index(self.profiles)

    @property
    def profiles_needed(self) -> int:
        """How many of the two speakers must have a profile for this system to make sense."""
        return 2 if self.attribute_embeddings else self.profile_count

    @property
    def predicts_presence(self) -> bool:
        return self.fusion == "presence" or self.kind == "branched"

    def can_force(self, presence: Presence) -> bool:
        return self.predicts_presence and (presence != "user" or self.profiles == "both")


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

    def positions(self, architecture: Architecture, reply_tokens: int = 0) -> int:
        """The most that a backbone needs. Each profile and turn has a boundary token too."""
        profile, history = self.profile + 1, self.context + 1 + max(self.turn + 1, reply_tokens)
        if architecture.kind == "concatenated":
            return architecture.profile_count * profile + history
        if architecture.kind == "branched":  # both profiles start at position 0
            return profile + history
        return max(profile, history)


@dataclass(frozen=True)
class GeneratorSettings:
    backbone: BackboneSettings
    memory: MemorySource
    lengths: Lengths
    training: TrainingSettings
