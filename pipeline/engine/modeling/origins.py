"""A backbone's configuration and tokenizer, which open quickly and without its weights."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import transformers
from transformers import PreTrainedConfig
from transformers.utils import cached_file

from ...errors import InputError
from .codec import Codec
from .digest import folder_digest
from .scratch import scratch_config
from .settings import CHAT_TYPES, SCRATCH, BackboneSettings, Kind

Texts = Callable[[], Iterable[str]]

GPT1 = "openai-gpt"
_MODEL_TYPES = {
    "generator": ("gpt2", GPT1, "bert", *CHAT_TYPES),
    "classifier": ("bert", "roberta", "ernie"),
}
_FEWEST_TOKENS = 16

transformers.logging.set_verbosity_error()  # it reports each unused head of a checkpoint
transformers.logging.disable_progress_bar()


def open_origin(
    settings: BackboneSettings, kind: Kind, texts: Texts
) -> tuple[PreTrainedConfig, Codec]:
    """From the hub or a folder; or from scratch, with a tokenizer learnt from the texts."""
    if settings.name == SCRATCH and settings.shape:
        codec = Codec.learn(texts(), settings.shape.vocabulary)
        return scratch_config(kind, settings.shape, codec.size), codec
    require_pinned(settings)
    try:
        config = read_config(settings.name, kind, settings.commit)
        return config, _read_codec(settings.name, config, settings.commit)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot open {settings.name} at {settings.commit}: {error}") from None


def require_pinned(settings: BackboneSettings) -> None:
    if (folder := Path(settings.name)).is_dir():
        if (digest := folder_digest(folder)) != settings.commit:
            raise InputError(
                f"the files in {folder} have the digest {digest}; set that as its commit"
            )
    elif not settings.commit:  # a branch can move, and DVC would not notice
        raise InputError(f"{settings.name} needs its commit in the params; `bipersona run` adds it")


def read_config(name: str, kind: Kind, commit: str | None = None) -> PreTrainedConfig:
    fields, _ = PreTrainedConfig.get_config_dict(name, revision=commit)
    model_type = fields.pop("model_type", GPT1 if "afn" in fields else None)  # LCCC names none
    if model_type not in _MODEL_TYPES[kind]:
        raise InputError(
            f"{name} has the model_type {model_type}; "
            f"a {kind} needs one of: {', '.join(_MODEL_TYPES[kind])}"
        )
    for key in ("quantization_config", "use_bidirectional_attention"):
        if fields.get(key):
            raise InputError(f"{name} has {key} in its config, which is not supported")
    if fields.get("activation_function") == "gelu_new":
        fields["activation_function"] = "gelu_pytorch_tanh"  # the same function in one kernel
    if model_type == "bert":
        fields["is_decoder"] = kind == "generator"
    return transformers.CONFIG_MAPPING[model_type].from_dict(fields)


def first_position(config: PreTrainedConfig) -> int:
    """RoBERTa counts positions from after its padding token."""
    return config.pad_token_id + 1 if config.model_type == "roberta" else 0


def window(config: PreTrainedConfig) -> int:
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":  # beyond this, one long text would move all of a row
        return rope["original_max_position_embeddings"]
    return config.max_position_embeddings - first_position(config)


def _read_codec(name: str, config: PreTrainedConfig, commit: str | None) -> Codec:
    has_word_list = cached_file(
        name, "vocab.txt", revision=commit, _raise_exceptions_for_missing_entries=False
    )
    # LCCC is a GPT with BERT's tokenizer, and does not say so.
    loader: Any = transformers.AutoTokenizer
    if config.model_type == GPT1 and has_word_list:
        loader = transformers.BertTokenizer
    tokenizer = loader.from_pretrained(name, revision=commit, config=config).backend_tokenizer
    vocabulary = tokenizer.get_vocab()
    if len(vocabulary) < _FEWEST_TOKENS:  # transformers makes up an empty one
        raise InputError(f"{name} has no tokenizer: it needs tokenizer.json or a vocabulary file")
    if has_word_list and not any(token.startswith("##") for token in vocabulary):
        tokenizer.model.continuing_subword_prefix = ""  # or each Latin word would be unknown
    codec = Codec(tokenizer)
    # No text gives a special token, such as the [MASK] that transformers adds to LCCC's.
    special = {id_ for id_, token in tokenizer.get_added_tokens_decoder().items() if token.special}
    if (highest := max({*vocabulary.values()} - special | {*codec.frame})) >= config.vocab_size:
        raise InputError(
            f"the tokenizer of {name} has ids up to {highest}, but its embedding has only "
            f"{config.vocab_size} rows; they are not of one model"
        )
    if config.model_type in CHAT_TYPES and codec.frame[:1] == [config.bos_token_id]:
        codec.opening = config.bos_token_id
    return codec
