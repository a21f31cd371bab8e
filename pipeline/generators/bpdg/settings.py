"""The settings of `kind: fused`."""

from typing import Literal

from ...bounds import NonNegative
from ...errors import InputError
from ...records import Presence
from ..settings import MemorySource, ModelSettings

_FINAL_MEMORY_TYPES = ("gpt2", "openai-gpt", "bert")


class BpdgSettings(ModelSettings, frozen=True, kw_only=True, tag="fused"):
    fusion: Literal["presence", "average", "add", "mean", "max"]  # BPDG's own is presence
    attribute_embeddings: bool = False  # eq. 5
    separate_encoder: bool = False
    lm_weight: NonNegative = 0.0  # lambda 1 of eq. 25
    presence_weight: NonNegative = 0.0  # lambda 2

    def __post_init__(self) -> None:
        if self.presence_weight and self.fusion != "presence":
            raise ValueError("presence_weight needs fusion: presence")
        if self.profiles == "none" and self.fusion != "average":
            raise ValueError(f"fusion: {self.fusion} needs a profile to attend to")

    @property
    def reads_user(self) -> bool:
        return self.profiles == "both" or self.attribute_embeddings

    def can_force(self, presence: Presence) -> bool:
        return self.fusion == "presence" and (presence != "user" or self.profiles == "both")

    def positions(self, profile: int, talk: int) -> int:
        return max(profile, talk)  # they are encoded apart

    def require_backbone(self, model_type: str, memory: MemorySource) -> None:
        if memory == "final" and model_type not in _FINAL_MEMORY_TYPES:
            raise InputError(
                f"generator.memory: final is not supported on {model_type}, whose keys carry "
                f"rotary positions; use layer"
            )
