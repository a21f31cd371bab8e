"""The settings of `kind: chat`."""

from dataclasses import dataclass, replace
from typing import Literal

from ...bounds import Count, Positive
from ...engine.modeling.settings import CHAT_TYPES, SCRATCH, BackboneSettings
from ...engine.training.settings import TrainingSettings
from ...errors import InputError
from ..prompt import PROMPTS, ROBOT, USER
from ..settings import GeneratorSettings, MemorySource, ModelSettings


@dataclass(frozen=True)
class LoraSettings:
    """An adapter on every linear layer but the output (Hu et al., 2022)."""

    rank: Count = 16
    alpha: Count = 32
    learning_rate: Positive = 5e-4  # in place of generator.training.learning_rate


class ChatSettings(ModelSettings, frozen=True, kw_only=True, tag="chat"):
    profiles: Literal["none", "robot", "both"] = "both"
    prompt: str = PROMPTS["en"]
    train: bool = True
    lora: LoraSettings | None = LoraSettings()  # None tunes every weight
    # Whose turns it learns. `gold`: those of a speaker who has a gold turn, such as the assistant.
    speakers: Literal["gold", "both"] = "gold"
    gradient_checkpointing: bool = False
    backbone: BackboneSettings | None = None  # in place of generator.backbone

    def __post_init__(self) -> None:
        if not self.pretrained or (self.backbone and self.backbone.name == SCRATCH):
            raise ValueError("a chat model must be pretrained")
        if self.unlikelihood_weight and not self.train:
            raise ValueError("unlikelihood_weight needs train: true")

    @property
    def tunes_all(self) -> bool:
        return self.train and self.lora is None

    @property
    def reads_user(self) -> bool:
        return self.profiles == "both" and USER in self.prompt

    @property
    def reads_robot(self) -> bool:
        return self.profiles != "none" and ROBOT in self.prompt

    @property
    def profiles_needed(self) -> int:
        return 0

    def backbone_among(self, shared: GeneratorSettings) -> BackboneSettings:
        if (backbone := self.backbone or shared.backbone).name == SCRATCH:
            raise InputError(
                "a chat model cannot start from scratch; name an instruction-tuned model as "
                "generator.backbone, or as the system's model.backbone"
            )
        return backbone

    def training_from(self, shared: TrainingSettings) -> TrainingSettings | None:
        if not self.train:
            return None
        return replace(shared, learning_rate=self.lora.learning_rate) if self.lora else shared

    def positions(self, profile: int, talk: int) -> int:
        return self.profile_count * profile + talk  # the template's own come on top

    def require_backbone(self, model_type: str, memory: MemorySource = "layer") -> None:
        if model_type not in CHAT_TYPES:
            raise InputError(
                f"a chat model cannot have the model_type {model_type}; "
                f"it needs one of: {', '.join(CHAT_TYPES)}"
            )
