"""What the families on a transformers backbone have in common."""

from pathlib import Path
from typing import Any, NamedTuple, Self

from torch import Tensor, nn

from ..engine.modeling.attention import Memory, Router, self_attention
from ..engine.modeling.backbone import Backbone
from ..engine.modeling.folder import load_with_backbone, save_with_backbone
from ..engine.modeling.packing import Tokens
from ..errors import InputError
from ..records import Dialogues, texts_of
from .inputs import InputBuilder
from .settings import GeneratorSettings, Lengths
from .trainable import Trainable


class Encoded(NamedTuple):
    states: Tensor  # [tokens, width]
    memory: Memory


def encode_row(backbone: Backbone, batch: Any, marks: Tensor | None) -> Encoded:
    """`marks` is added to the word embeddings."""
    memory: Memory = []
    return Encoded(
        backbone.encode(batch.tokens, marks, self_attention(batch.route, memory)), memory
    )


class TransformerGenerator(Trainable):
    stored: tuple[str, ...] = ()  # further arguments of the constructor, which a folder keeps

    def __init__(self, backbone: Backbone, settings: Any, lengths: Lengths) -> None:
        super().__init__()
        if backbone.logit_cap:
            raise InputError(f"{backbone.model_type} caps its logits; only `kind: chat` runs it")
        # These layouts have no sliding window, so they stay inside the backbone's.
        self.window = min(backbone.window, backbone.sliding_window or backbone.window)
        settings.require_window(self.window, lengths)
        self.backbone, self.settings = backbone, settings
        self.inputs = InputBuilder(backbone.codec, lengths)
        self.added = nn.ModuleDict()  # the weights that the family adds to the backbone's

    @classmethod
    def untrained(
        cls,
        settings: Any,
        shared: GeneratorSettings,
        lengths: Lengths,
        dialogues: Dialogues,
        seed: int,
    ) -> Self:
        return cls(start_backbone(shared, settings.pretrained, dialogues), settings, lengths)

    @classmethod
    def load(cls, folder: Path, settings: Any, lengths: Lengths) -> Self:
        backbone, added, description = load_with_backbone(folder, "generator")
        model = cls(backbone, settings, lengths, **{key: description[key] for key in cls.stored})
        model.added.load_state_dict(added)
        return model

    def save(self, folder: Path, description: dict[str, Any]) -> None:
        own = {key: getattr(self, key) for key in self.stored}
        save_with_backbone(folder, "generator", self.backbone, self.added, description | own)

    def output_weight(self) -> Tensor:
        return self.backbone.output_weight()

    def states_at(self, states: Tensor, rows: Tensor) -> Tensor:
        """What the output layer reads at these rows of an encoding."""
        return self.backbone.output_inputs(states.index_select(0, rows))

    def states_of(self, tokens: Tokens, marks: Tensor | None, router: Router) -> Tensor:
        """The same for further tokens, which attend as the router says."""
        return self.backbone.output_inputs(self.backbone(tokens, marks, router))


def start_backbone(shared: GeneratorSettings, pretrained: bool, dialogues: Dialogues) -> Backbone:
    return Backbone.start(shared.backbone, "generator", lambda: texts_of(dialogues()), pretrained)
