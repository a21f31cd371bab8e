"""A chat model as it is. It adds no parameters, so its export is the same model."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import torch
from torch import Tensor
from transformers import GenerationConfig

from ...engine.modeling.attention import Memory, self_attention
from ...engine.modeling.backbone import Backbone, read_weights
from ...engine.modeling.codec import Codec
from ...engine.modeling.folder import description_of, write_description
from ...engine.modeling.integrity import require_intact
from ...engine.modeling.origins import window
from ...engine.modeling.packing import Tokens
from ...engine.modeling.products import hold_in_precision
from ...engine.training.stepping import Packer
from ...engine.training.token_loss import Prediction
from ...records import Dialogue, Dialogues, Presence
from ..prompt import PROMPTS
from ..settings import GeneratorSettings, Lengths
from ..trainable import Start, Trainable
from ..transformer import Encoded
from .adapter import Adapter
from .base import Base, open_codec, open_config
from .codec import ChatCodec
from .inputs import ChatInputs, Example
from .layout import Batch, in_short_passes, pack, pieces
from .settings import ChatSettings

if TYPE_CHECKING:
    from ...engine.decoding.cache import Beams


class Chat(Trainable):
    example = Example
    pieces = staticmethod(pieces)  # type: ignore[assignment]
    settings: ChatSettings
    inputs: ChatInputs

    def __init__(
        self,
        model: Any,
        chat: ChatCodec,
        base: Base,
        settings: ChatSettings,
        lengths: Lengths,
        folder: Path | None = None,
    ) -> None:
        """Takes over a transformers model. An adapter is read from the folder, or else is new."""
        super().__init__()
        model.requires_grad_(settings.tunes_all)
        self.adapter = None
        if settings.train and (lora := settings.lora):
            self.adapter = (
                Adapter.read_into(model, folder) if folder else Adapter.add_to(model, lora)
            )
        if settings.gradient_checkpointing:
            newer = getattr(model, "activation_checkpointing_enable", None)  # a later name for it
            (newer or model.gradient_checkpointing_enable)()

        self.backbone = Backbone(model, Codec(deepcopy(chat.source.backend_tokenizer)))
        self.base, self.settings = base, settings
        self.window, self.logit_cap = self.backbone.window, self.backbone.logit_cap
        settings.require_window(self.window, lengths)
        self.inputs = ChatInputs(self.backbone.codec, chat, settings, lengths, self.window)
        self.pack = partial(pack, sliding_window=self.backbone.sliding_window)

    @classmethod
    def open(
        cls, base: Base, settings: ChatSettings, lengths: Lengths, folder: Path | None = None
    ) -> Self:
        """From the base alone, or with what a folder holds of it after training."""
        name, revision = base.name, base.revision
        if folder and settings.tunes_all:
            name, revision = str(folder), None
        elif folder:
            name = base.found_from(folder)
        config = open_config(name, revision)
        # Frozen weights stay as they are stored until a precision is chosen.
        dtype = torch.float32 if settings.tunes_all else "auto"
        model: Any = read_weights(name, "generator", config, revision, dtype=dtype)
        tokenizer = (str(folder), None) if folder else (name, revision)
        chat = open_codec(*tokenizer, config, model.generation_config.eos_token_id)
        return cls(model, chat, base, settings, lengths, folder)

    @classmethod
    def untrained(
        cls,
        settings: ChatSettings,
        shared: GeneratorSettings,
        lengths: Lengths,
        dialogues: Dialogues,
        seed: int,
    ) -> Self:
        return cls.open(Base.pinned(settings.backbone_among(shared)), settings, lengths)

    @classmethod
    def load(cls, folder: Path, settings: ChatSettings, lengths: Lengths) -> Self:
        require_intact(folder)
        return cls.open(
            Base(**description_of(folder, "generator")["base"]), settings, lengths, folder
        )

    def save(self, folder: Path, description: dict[str, Any]) -> None:
        self.inputs.reply_codec.source.save_pretrained(folder)
        if self.adapter:
            self.adapter.save(folder, self.base)
        elif self.settings.tunes_all:
            self.save_weights(folder)
        write_description(folder, "generator", description | {"base": asdict(self.base)})

    def save_weights(self, folder: Path) -> None:
        # In place of the base's own, whose sampling and penalties we do not use.
        ends = [self.inputs.boundary, *self.inputs.other_ends]
        self.backbone.model.generation_config = GenerationConfig(eos_token_id=ends)
        self.backbone.model.save_pretrained(folder)

    def merge_adapter(self) -> None:
        if self.adapter:
            self.adapter.merge()
            self.adapter = None

    def freeze(self, in_int8: bool) -> None:
        hold_in_precision(p for p in self.parameters() if not (self.adapter and p.requires_grad))
        self.merge_adapter()
        super().freeze(in_int8)

    @property
    def packer(self) -> Packer:
        on_cpu = self.backbone.model.device.type == "cpu"
        return partial(in_short_passes, super().packer) if on_cpu else super().packer

    def output_weight(self) -> Tensor:
        return self.backbone.output_weight()

    def training_examples(self, dialogues: Sequence[Dialogue], seed: int) -> Sequence[Any]:
        def learnt(dialogue: Dialogue) -> list[int]:
            speakers = {turn.speaker for turn in dialogue.turns if turn.is_gold}
            return [turn for turn in dialogue.targets() if dialogue.turns[turn].speaker in speakers]

        everyone = self.settings.speakers == "both"
        return self.examples(dialogues, None if everyone else list(map(learnt, dialogues)))

    def pack_rivals(self, examples: Sequence[Any]) -> Batch:
        return self.pack(examples)  # the tree finds what they share

    def encode(self, batch: Batch, force: Presence | None = None) -> Encoded:
        memory: Memory = []
        router = self_attention(batch.route, None if self.training else memory, batch.sliding_route)
        return Encoded(self.backbone.encode(batch.tokens, None, router), memory)

    def predict(self, batch: Batch, encoding: Encoded) -> Prediction:
        return self._prediction(encoding.states.index_select(0, batch.replies.rows))

    def start(
        self, batch: Batch, encoding: Encoded, beams: "Beams", force: Presence | None
    ) -> Start:
        positions = batch.replies.positions
        self.inputs.require_room(batch.paths.shape[1] + beams.max_tokens, "a reply")
        cache = beams.cache_of_paths(encoding.memory, batch.paths, positions + 1)
        prompt_ends = batch.paths.gather(1, positions[:, None])[:, 0]
        is_first = True

        def step(ids: Tensor, slots: Tensor, parents: Tensor) -> Prediction:
            nonlocal is_first
            contexts = slots // beams.count
            if is_first:  # the prompt has predicted the first token
                is_first = False
                return self._prediction(encoding.states[prompt_ends[contexts]])
            tokens = Tokens(ids, positions[contexts] + 1 + cache.written, contexts)
            return self._prediction(self.backbone(tokens, None, cache.advance(slots, parents)))

        return Start(step)

    def _prediction(self, states: Tensor) -> Prediction:
        return Prediction(self.backbone.output_inputs(states), cap=self.logit_cap)


def open_prompted(
    name: str | Path, prompt: str = PROMPTS["en"], lengths: Lengths | None = None
) -> Chat:
    """Any chat model of the hub or a folder. By default the limits take 5/8 of its window."""
    if lengths is None:
        eighth = window(open_config(str(name), None)) // 8
        lengths = Lengths(profile=eighth, turn=eighth, context=2 * eighth)
    base = Base(str(name), None, Path(name).is_dir())
    return Chat.open(base, ChatSettings(prompt=prompt, train=False), lengths).eval()


MODEL = Chat
