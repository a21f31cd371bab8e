"""Stock transformers models, opened to run packed rows through the routed attention."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from torch import Tensor, nn
from transformers import AutoConfig, PreTrainedConfig, PreTrainedModel

from ..errors import InputError
from .attention import ROUTED, Router
from .codec import Codec
from .packing import Tokens
from .products import use_fast_products
from .settings import SCRATCH, BackboneSettings, Shape

Kind = Literal["generator", "classifier"]

_MODEL_TYPES = {"generator": ("gpt2", "llama", "qwen2", "qwen3"), "classifier": ("bert", "roberta")}
_SCRATCH_POSITIONS = 512

transformers.logging.set_verbosity_error()  # it reports each unused head of a checkpoint
transformers.logging.disable_progress_bar()


class Backbone(nn.Module):
    def __init__(self, model: PreTrainedModel, codec: Codec) -> None:
        super().__init__()
        model.set_attn_implementation(ROUTED)
        use_fast_products(model.base_model)
        self.model, self.codec = model, codec
        config = model.config
        self.width: int = config.hidden_size
        # RoBERTa counts positions from after its padding token.
        self.first_position: int = config.pad_token_id + 1 if config.model_type == "roberta" else 0
        self.window: int = config.max_position_embeddings - self.first_position

    @classmethod
    def start(
        cls, settings: BackboneSettings, kind: Kind, texts: Callable[[], Iterable[str]]
    ) -> "Backbone":
        """The pretrained model, or a random one with a tokenizer learnt from the texts."""
        if settings.name == SCRATCH and settings.shape:
            codec = Codec.learn(texts(), settings.shape.vocabulary)
            return cls.from_config(_scratch_config(kind, settings.shape, codec.size), kind, codec)
        try:
            model = _read_model(settings.name, kind, revision=settings.commit)
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                settings.name, revision=settings.commit
            )
        except OSError as error:
            raise InputError(f"cannot open {settings.name} at {settings.commit}: {error}") from None
        return cls(model, Codec(tokenizer.backend_tokenizer))

    @classmethod
    def from_config(cls, config: PreTrainedConfig, kind: Kind, codec: Codec) -> "Backbone":
        loader, options = _loader(kind)
        return cls(loader.from_config(_with_fused_activation(config), **options), codec)

    @classmethod
    def read(cls, folder: Path, kind: Kind, codec: Codec) -> "Backbone":
        return cls(_read_model(str(folder), kind), codec)

    def require_window(self, tokens: int, settings: str) -> None:
        if tokens > self.window:
            raise InputError(
                f"{settings} allow {tokens} tokens, but the backbone has {self.window} positions"
            )

    def embed(self, ids: Tensor) -> Tensor:
        return self.model.get_input_embeddings()(ids)

    def forward(
        self, tokens: Tokens, extra: Tensor | None, router: Router, **inputs: Tensor
    ) -> Tensor:
        """The last hidden states, [tokens, width]. `extra` is added to the word embeddings."""
        embeddings = self.embed(tokens.ids) if extra is None else self.embed(tokens.ids) + extra
        output = self.model.base_model(
            inputs_embeds=embeddings[None],
            position_ids=tokens.positions[None] + self.first_position,
            use_cache=False,
            router=router,
            **inputs,
        )
        return output.last_hidden_state.squeeze(0)


def zero_embedding(rows: int, width: int) -> nn.Embedding:
    """Starts at zero, so that a pretrained backbone first computes what it always did."""
    return nn.Embedding.from_pretrained(torch.zeros(rows, width), freeze=False)


def _loader(kind: Kind) -> tuple[Any, dict[str, Any]]:
    if kind == "generator":
        return transformers.AutoModelForCausalLM, {"dtype": torch.float32}
    return transformers.AutoModel, {"dtype": torch.float32, "add_pooling_layer": False}


def _read_model(name: str, kind: Kind, revision: str | None = None) -> PreTrainedModel:
    config = AutoConfig.from_pretrained(name, revision=revision)
    if config.model_type not in _MODEL_TYPES[kind]:
        raise InputError(
            f"{name} is a {config.model_type} model; "
            f"a {kind} needs one of: {', '.join(_MODEL_TYPES[kind])}"
        )
    loader, options = _loader(kind)
    return loader.from_pretrained(
        name, revision=revision, config=_with_fused_activation(config), **options
    )


def _with_fused_activation(config: PreTrainedConfig) -> PreTrainedConfig:
    if getattr(config, "activation_function", None) == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"  # the same function in one kernel
    return config


def _scratch_config(kind: Kind, shape: Shape, vocabulary: int) -> PreTrainedConfig:
    size: dict[str, Any] = {
        "vocab_size": vocabulary,
        "hidden_size": shape.width,
        "num_hidden_layers": shape.layers,
        "num_attention_heads": shape.heads,
        "max_position_embeddings": _SCRATCH_POSITIONS,
    }
    if kind == "generator":
        return AutoConfig.for_model("gpt2", **size, bos_token_id=None, eos_token_id=None)
    return AutoConfig.for_model(
        "bert", **size, intermediate_size=4 * shape.width, pad_token_id=None
    )
