"""The one attention function that every backbone runs, and the routers that it hands over to."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import AttentionInterface

from .packing import Route

ROUTED = "bipersona_routed"


class Heads(NamedTuple):
    """One layer's projections of a packed row, each [tokens, heads, head width]."""

    queries: Tensor
    keys: Tensor
    values: Tensor
    scale: float


# From a layer's number and its heads to its attention output, [tokens, heads, head width].
Router = Callable[[int, Heads], Tensor]

# The keys and values of an encoded row, layer by layer.
Memory = list[tuple[Tensor, Tensor]]

# From several attention outputs, that of the row to itself first, to one.
Mix = Callable[[Sequence[Tensor]], Tensor]


def _routed_attention(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    scaling: float,
    router: Router,
    **_: Any,
) -> tuple[Tensor, None]:
    # transformers gives [1, heads, tokens, head width] and takes [1, tokens, heads, head width].
    queries, keys, values = (part.squeeze(0).transpose(0, 1) for part in (query, key, value))
    if (shared_by := queries.shape[1] // keys.shape[1]) > 1:  # grouped-query attention
        keys, values = (part.repeat_interleave(shared_by, 1) for part in (keys, values))
    layer: Any = module.layer_idx
    return router(layer, Heads(queries, keys, values, scaling))[None], None


AttentionInterface.register(ROUTED, _routed_attention)


def attend(heads: Heads, route: Route) -> Tensor:
    """One softmax for each query, over the keys that the route lets it see."""
    query_counts = [bucket.blocks * bucket.queries for bucket in route.buckets]
    key_counts = [bucket.blocks * bucket.keys for bucket in route.buckets]
    padded = zip(
        heads.queries.index_select(0, route.queries).split(query_counts),
        heads.keys.index_select(0, route.keys).split(key_counts),
        heads.values.index_select(0, route.keys).split(key_counts),
        strict=True,
    )
    outputs = []
    for bucket, parts in zip(route.buckets, padded, strict=True):
        queries, keys, values = (
            part.unflatten(0, (bucket.blocks, -1)).transpose(1, 2) for part in parts
        )
        output = F.scaled_dot_product_attention(
            queries, keys, values, bucket.mask, is_causal=route.is_causal, scale=heads.scale
        )
        outputs.append(output.transpose(1, 2).flatten(0, 1))
    return torch.cat(outputs).index_select(0, route.unpadded)


def self_attention(route: Route, memory: Memory | None = None) -> Router:
    """Attend within the row, and leave each layer's keys and values in `memory`."""

    def router(layer: int, heads: Heads) -> Tensor:
        if memory is not None:
            memory.append((heads.keys, heads.values))
        return attend(heads, route)

    return router


def fused_attention(own: Route, memory: Memory, into_memory: Sequence[Route], mix: Mix) -> Router:
    """Attend within the row and along each route into the memory, then mix the outputs."""

    def router(layer: int, heads: Heads) -> Tensor:
        keys, values = memory[layer]
        remembered = heads._replace(keys=keys, values=values)
        return mix([attend(heads, own), *(attend(remembered, way) for way in into_memory)])

    return router


def with_spare_rows(router: Router, spare: int) -> Router:
    """For a row that ends in tokens which only round its length. The router never sees them."""

    def padded(layer: int, heads: Heads) -> Tensor:
        queries, keys, values = (part[:-spare] for part in heads[:3])
        output = router(layer, Heads(queries, keys, values, heads.scale))
        return F.pad(output, (0, 0, 0, 0, 0, spare))

    return padded
