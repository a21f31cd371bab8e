"""Stock transformers models, opened to run packed rows through the routed attention."""

from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import PreTrainedConfig, PreTrainedModel

from ...errors import InputError
from . import gpt1
from .attention import ROUTED, Heads, Memory, Router, with_spare_rows
from .codec import Codec
from .origins import GPT1, Texts, first_position, open_origin, read_config, window
from .packing import Tokens
from .products import spare_rows, use_fast_products
from .recall import Recall
from .scratch import start_attention_as_identity
from .settings import SCRATCH, BackboneSettings, Kind


class Backbone(nn.Module):
    def __init__(self, model: PreTrainedModel, codec: Codec) -> None:
        super().__init__()
        self.model: Any = model
        self.codec, self.model_type = codec, model.config.model_type
        self.width: int = model.config.hidden_size
        self.window, self._first_position = window(model.config), first_position(model.config)
        self.sliding_window: int | None = getattr(model.config, "sliding_window", None)
        self.logit_cap: float | None = getattr(model.config, "final_logit_softcapping", None)
        if self.model_type != GPT1:
            model.set_attn_implementation(ROUTED)
        self.recall: Recall | None = None
        use_fast_products(model.base_model)
        # The Llama family has no dropout of its own.
        has_dropout = any(isinstance(module, nn.Dropout) for module in model.modules())
        self.dropout = nn.Identity() if has_dropout else nn.Dropout(0.0)

    @classmethod
    def start(
        cls, settings: BackboneSettings, kind: Kind, texts: Texts, pretrained: bool = True
    ) -> "Backbone":
        config, codec = open_origin(settings, kind, texts)
        if settings.name == SCRATCH:
            backbone = cls.random(config, kind, codec)
            start_attention_as_identity(backbone.model, kind)
            return backbone
        if not pretrained:
            return cls.random(config, kind, codec)
        return cls(read_weights(settings.name, kind, config, settings.commit), codec)

    @classmethod
    def random(cls, config: PreTrainedConfig, kind: Kind, codec: Codec) -> "Backbone":
        loader, options = _loader(kind)
        return cls(loader.from_config(config, **options), codec)

    @classmethod
    def read(cls, folder: Path, kind: Kind, codec: Codec) -> "Backbone":
        return cls(read_weights(str(folder), kind, read_config(str(folder), kind)), codec)

    def embed(self, ids: Tensor) -> Tensor:
        return self.model.get_input_embeddings()(ids)

    def forward(
        self, tokens: Tokens, extra: Tensor | None, router: Router, types: Tensor | None = None
    ) -> Tensor:
        """The last hidden states, [tokens, width]. `extra` is added to the word embeddings."""
        ids, opening = tokens.ids, self.codec.opening
        ids = ids if opening is None else ids.masked_fill(tokens.positions == 0, opening)
        embeddings = self.embed(ids) if extra is None else self.embed(ids) + extra
        positions, count = tokens.positions + self._first_position, len(embeddings)
        if spare := spare_rows(embeddings):
            embeddings, positions = (
                F.pad(embeddings, (0, 0, 0, spare)),
                F.pad(positions, (0, spare)),
            )
            types = types if types is None else F.pad(types, (0, spare))
            router = with_spare_rows(router, spare)
        if self.model_type == GPT1:
            return gpt1.forward(self.model.base_model, embeddings, positions, router)[:count]
        output = self.model.base_model(
            inputs_embeds=self.dropout(embeddings)[None],
            position_ids=positions[None],
            use_cache=False,
            router=router,
            **({} if types is None else {"token_type_ids": types[None]}),
        )
        return output.last_hidden_state.squeeze(0)[:count]

    def encode(self, tokens: Tokens, extra: Tensor | None, router: Router) -> Tensor:
        """`forward` for a row of contexts, less what `recall` has kept of the row before."""
        if self.recall:
            return self.recall.encode(self, tokens, extra, router)
        return self(tokens, extra, router)

    def memory_of(self, states: Tensor) -> Memory:
        """The keys and values that each layer's own projections make of these states."""
        if self.model_type == GPT1:
            layers = [gpt1.project(block.attn, states) for block in self.model.base_model.h]
            return [(heads.keys, heads.values) for heads in layers]
        memory: Memory = []

        def keep(layer: int, heads: Heads) -> Tensor:
            memory.append((heads.keys, heads.values))
            return heads.queries

        for module in self.model.base_model.modules():
            if hasattr(module, "scaling"):  # the attention modules
                module(states[None], router=keep)
        return memory

    # The logits are `output_inputs(states) @ output_weight().T`. BERT's head has a layer before
    # that. Its bias, like Phi's, becomes one more column.

    def output_inputs(self, states: Tensor) -> Tensor:
        if self.model_type == "bert":
            states = self.model.cls.predictions.transform(states)
        has_bias = self.model.get_output_embeddings().bias is not None
        return F.pad(states, (0, 1), value=1.0) if has_bias else states

    def output_weight(self) -> Tensor:
        layer = self.model.get_output_embeddings()
        if layer.bias is None:
            return layer.weight
        return torch.cat([layer.weight, layer.bias[:, None]], 1)


def zero_embedding(rows: int, width: int) -> nn.Embedding:
    """Starts at zero, so that a pretrained backbone first computes what it always did."""
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=False)


def _loader(kind: Kind) -> tuple[Any, dict[str, Any]]:
    if kind == "generator":
        return transformers.AutoModelForCausalLM, {"dtype": torch.float32}
    return transformers.AutoModel, {"dtype": torch.float32, "add_pooling_layer": False}


def read_weights(
    name: str, kind: Kind, config: PreTrainedConfig, commit: str | None = None, **changes: Any
) -> PreTrainedModel:
    loader, options = _loader(kind)
    options |= changes
    try:
        model, report = loader.from_pretrained(
            name, revision=commit, config=config, output_loading_info=True, **options
        )
    except (OSError, SafetensorError) as error:
        raise InputError(f"cannot open the weights of {name}: {error}") from None
    if missing := sorted(report["missing_keys"]):  # transformers would start them at random
        raise InputError(f"{name} lacks {len(missing)} weights of a {kind}, such as {missing[0]}")
    for parameter in model.parameters():  # ERNIE's are transposed views, which safetensors refuses
        parameter.data = parameter.data.contiguous()
    return model
