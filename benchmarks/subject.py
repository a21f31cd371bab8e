"""The weights and dialogues that we and every peer are given."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import torch

from pipeline.engine.modeling.backbone import Backbone
from pipeline.engine.modeling.codec import Codec
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.modeling.settings import Precision
from pipeline.generators.bpdg.attributes import common_values
from pipeline.generators.bpdg.model import Bpdg
from pipeline.generators.bpdg.settings import BpdgSettings
from pipeline.generators.concatenated.settings import ConcatenatedSettings
from pipeline.generators.families import model_class
from pipeline.generators.inputs import EncodedDialogue, InputBuilder
from pipeline.generators.settings import Lengths, MemorySource, ModelSettings
from pipeline.generators.trainable import Trainable
from pipeline.records import Dialogue

MLE = ConcatenatedSettings(profiles="robot")  # untrained, it computes what the stock model does
BPDG = BpdgSettings(
    profiles="both",
    fusion="presence",
    attribute_embeddings=True,
    lm_weight=0.2,
    presence_weight=0.5,
)
LENGTHS = Lengths(profile=96, turn=64, context=352)


@dataclass(frozen=True)
class Subject:
    stock: Any  # a transformers model without dropout; nobody changes it
    codec: Codec
    dialogues: Sequence[Dialogue]
    worker: Worker
    precision: Precision = "float32"  # of us and of the peers

    @property
    def on_gpu(self) -> bool:
        return self.worker.device.type == "cuda"

    @property
    def is_reduced(self) -> bool:
        return self.precision == "bfloat16"

    def row(self, name: str) -> str:
        """On the CPU there are rows for both precisions."""
        return name + "_bfloat16" * (self.is_reduced and not self.on_gpu)

    def generator(self, settings: ModelSettings = MLE, memory: MemorySource = "layer") -> Trainable:
        torch.manual_seed(0)  # of what the family adds
        backbone = Backbone(deepcopy(self.stock), self.codec)
        if not isinstance(settings, BpdgSettings):
            return model_class(settings)(backbone, settings, LENGTHS)
        values = common_values(profile for each in self.dialogues for profile in each.profiles)
        return Bpdg(backbone, settings, LENGTHS, memory, values)

    def inputs(self) -> InputBuilder:
        return InputBuilder(self.codec, LENGTHS)

    def flops(self, tokens: int, targets: int) -> int:
        """Of one forward pass, counting only its linear layers."""
        blocks = sum(p.numel() for p in self.stock.base_model.h.parameters() if p.ndim == 2)
        return 2 * (tokens * blocks + targets * self.stock.lm_head.weight.numel())


def prompt(example: EncodedDialogue, turn: int) -> list[int]:
    """The robot's profile, the history, and the boundary that opens the reply."""
    history = example.turns[example.context_starts[turn] : turn]
    parts = [example.profiles[example.speakers[turn]], *history, example.turns[turn][:1]]
    return [token for part in parts for token in part]
