"""The weights and dialogues that we and every peer are given."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from pipeline.generator.attributes import AttributeTable, common_values
from pipeline.generator.inputs import EncodedDialogue, InputBuilder
from pipeline.generator.settings import Architecture, Lengths, MemorySource
from pipeline.generator.transformer import TransformerGenerator
from pipeline.modeling.backbone import Backbone
from pipeline.modeling.codec import Codec
from pipeline.modeling.devices import Worker
from pipeline.records import Dialogue

MLE = Architecture("concatenated", "robot")  # untrained, it computes just what the stock model does
BPDG = Architecture("fused", "both", "presence", True, lm_weight=0.2, presence_weight=0.5)
_LENGTHS = Lengths(profile=96, turn=64, context=352)


@dataclass(frozen=True)
class Subject:
    stock: Any  # a transformers model without dropout; nobody changes it
    codec: Codec
    dialogues: Sequence[Dialogue]
    worker: Worker

    @property
    def on_gpu(self) -> bool:
        return self.worker.device.type == "cuda"

    def generator(
        self, architecture: Architecture = MLE, memory: MemorySource = "layer"
    ) -> TransformerGenerator:
        backbone = Backbone(deepcopy(self.stock), self.codec)
        return TransformerGenerator(backbone, architecture, self.inputs(), memory)

    def inputs(self) -> InputBuilder:
        values = common_values(profile for each in self.dialogues for profile in each.profiles)
        return InputBuilder(self.codec, _LENGTHS, AttributeTable(values))

    def flops(self, tokens: int, targets: int) -> int:
        """Of one forward pass, counting only its linear layers."""
        blocks = sum(p.numel() for p in self.stock.base_model.h.parameters() if p.ndim == 2)
        return 2 * (tokens * blocks + targets * self.stock.lm_head.weight.numel())


def prompt(example: EncodedDialogue, turn: int) -> list[int]:
    """The robot's profile, the history, and the boundary that opens the reply."""
    history = example.turns[example.context_starts[turn] : turn]
    parts = [example.profiles[example.speakers[turn]], *history, example.turns[turn][:1]]
    return [token for part in parts for token in part]
