"""Small models that train from scratch, started so that they learn in seconds."""

from typing import Any

import torch
from transformers import AutoConfig, PreTrainedConfig

from .settings import SCRATCH_POSITIONS, SCRATCH_TYPES, Kind, Shape


def scratch_config(kind: Kind, shape: Shape, vocabulary: int) -> PreTrainedConfig:
    own: dict[str, Any] = {"intermediate_size": 4 * shape.width}
    if kind == "generator":
        own = {"intermediate_size": 2 * shape.width, "tie_word_embeddings": True, "rope_theta": 1e3}
    return AutoConfig.for_model(
        SCRATCH_TYPES[kind],
        vocab_size=vocabulary,
        hidden_size=shape.width,
        num_hidden_layers=shape.layers,
        num_attention_heads=shape.heads,
        max_position_embeddings=SCRATCH_POSITIONS,
        initializer_range=(3 * shape.width) ** -0.5,  # the usual 0.02 suits a width of 768
        **dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"]),
        **own,
    )


@torch.no_grad()
def start_attention_as_identity(model: Any, kind: Kind) -> None:
    """A generator then copies what it attends to, and a classifier attends to equal words.

    From a plain random start, a small model spends its whole run finding these two circuits.
    """
    identity = torch.eye(model.config.hidden_size)
    if kind == "generator":
        model.get_input_embeddings().weight.mul_(2)
        for layer in model.base_model.layers:
            layer.self_attn.v_proj.weight.copy_(identity)
            layer.self_attn.o_proj.weight.copy_(identity / 2)
        return
    for table in (model.embeddings.position_embeddings, model.embeddings.token_type_embeddings):
        table.weight.mul_(0.2)
    for layer in model.encoder.layer:
        for projection in (layer.attention.self.query, layer.attention.self.key):
            projection.weight.copy_(0.8 * identity)
