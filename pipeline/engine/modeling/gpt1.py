"""GPT-1 (LCCC-base) on packed rows. Its transformers class has no hook for attention."""

from typing import Any

from torch import Tensor

from .attention import Heads, Router


def project(attention: Any, states: Tensor) -> Heads:
    queries, keys, values = (
        attention.c_attn(states).unflatten(1, (3, attention.n_head, -1)).unbind(1)
    )
    return Heads(queries, keys, values, queries.shape[2] ** -0.5)


def forward(model: Any, embeddings: Tensor, positions: Tensor, router: Router) -> Tensor:
    states = model.drop(embeddings + model.positions_embed(positions))
    for layer, block in enumerate(model.h):
        attended = router(layer, project(block.attn, states)).flatten(1)
        states = block.ln_1(states + block.attn.resid_dropout(block.attn.c_proj(attended)))
        states = block.ln_2(states + block.mlp(states))
    return states
