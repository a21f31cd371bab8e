"""The settings that all generators share, and those that each family starts from."""

from dataclasses import astuple, dataclass
from typing import Literal

import msgspec

from ..bounds import Count, NonNegative
from ..engine.modeling.settings import BackboneSettings
from ..engine.training.settings import TrainingSettings
from ..errors import InputError
from ..records import Presence

# The keys and values that a BPDG reply attends to: those of the same layer of the encoder, or
# each layer's projections of the encoder's final output, as in paper 1.
MemorySource = Literal["layer", "final"]


@dataclass(frozen=True)
class Lengths:
    """In tokens. Longer profiles and turns are cut; a longer history loses its oldest turns."""

    profile: int
    turn: int
    context: int


@dataclass(frozen=True)
class LengthSettings:
    """`auto` fits a limit to the train split and the backbone."""

    profile: Count | Literal["auto"]
    turn: Count | Literal["auto"]
    context: Count | Literal["auto"]

    def __post_init__(self) -> None:
        if self.context != "auto" and self.turn != "auto" and self.context < self.turn:
            raise ValueError(f"context ({self.context}) must be at least turn ({self.turn})")

    def at_least(self) -> Lengths:
        return Lengths(*(1 if limit == "auto" else limit for limit in astuple(self)))


@dataclass(frozen=True)
class GeneratorSettings:
    backbone: BackboneSettings
    memory: MemorySource
    lengths: LengthSettings
    training: TrainingSettings


class ModelSettings(msgspec.Struct, frozen=True, kw_only=True, tag_field="kind"):
    """A system's `model`. Each family has a subclass, whose tag is its `kind`."""

    profiles: Literal["none", "robot", "both"]  # those that a reply attends to
    pretrained: bool = True
    unlikelihood_weight: NonNegative = 0.0  # of paper 2's eq. 2

    @property
    def profile_count(self) -> int:
        return ("none", "robot", "both").index(self.profiles)

    @property
    def reads_user(self) -> bool:
        return self.profiles == "both"

    @property
    def profiles_needed(self) -> int:
        """How many of the two speakers must have a profile for this model to make sense."""
        return 2 if self.reads_user else self.profile_count

    def backbone_among(self, shared: GeneratorSettings) -> BackboneSettings:
        return shared.backbone

    def training_from(self, shared: TrainingSettings) -> TrainingSettings | None:
        """None for a model that stays as it is."""
        return shared

    def can_force(self, presence: Presence) -> bool:
        return False

    def positions(self, profile: int, talk: int) -> int:
        """The most that a backbone needs for profiles of one size, and for a history and reply."""
        raise NotImplementedError

    def require_backbone(self, model_type: str, memory: MemorySource) -> None:
        """Refuse one that this family cannot run."""

    def require_window(self, window: int, lengths: Lengths, reply_tokens: int = 0) -> None:
        # Each profile and turn has a boundary token too.
        talk = lengths.context + 1 + max(lengths.turn + 1, reply_tokens)
        if (needed := self.positions(lengths.profile + 1, talk)) > window:
            raise InputError(
                f"generator.lengths and decoding.max_tokens allow {needed} tokens, "
                f"but the backbone has {window} positions"
            )
