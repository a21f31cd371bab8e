"""The one attention function that every backbone runs, and the routers that it hands over to."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import AttentionInterface

from .packing import Route

ROUTED = "bipersona_routed"
_FEW_QUERIES, _MOST_PLAIN_SCORES = 16, 2**19  # of a block and head


class Heads(NamedTuple):
    """One layer's projections of a packed row, each [tokens, heads, head width].

    Under grouped-query attention, keys and values have fewer heads than queries.
    """

    queries: Tensor
    keys: Tensor
    values: Tensor
    scale: float
    window: int | None = None  # a sliding layer sees only this many tokens, the query's included
    cap: float | None = None  # Gemma 2 bounds the scores

    def with_parts(self, parts: Iterable[Tensor]) -> "Heads":
        """Other queries, keys and values."""
        queries, keys, values = parts
        return Heads(queries, keys, values, self.scale, self.window, self.cap)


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
    sliding_window: int | None = None,
    softcap: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    # transformers gives [1, heads, tokens, head width] and takes [1, tokens, heads, head width].
    queries, keys, values = (part.squeeze(0).transpose(0, 1) for part in (query, key, value))
    layer: Any = module.layer_idx
    return router(layer, Heads(queries, keys, values, scaling, sliding_window, softcap))[None], None


AttentionInterface.register(ROUTED, _routed_attention)


def softmax_attention(heads: Heads, bias: Tensor | None, is_causal: bool = False) -> Tensor:
    """For heads that are laid out as [blocks, heads, places, head width]."""
    queries, keys, values, scale, _, cap = heads
    if cap or _suits_plain_products(queries, values):
        return _plain_attention(heads, bias, is_causal)
    shared_by = queries.shape[1] // keys.shape[1]
    if shared_by > 1 and not queries.is_cpu:  # CUDA's masked kernel knows no groups
        keys, values = (part.repeat_interleave(shared_by, 1) for part in (keys, values))
    return F.scaled_dot_product_attention(
        queries,
        keys,
        values,
        bias if bias is None else bias.to(values.dtype),
        is_causal=is_causal,
        scale=scale,
        enable_gqa=keys.shape[1] < queries.shape[1],
    )


def _suits_plain_products(queries: Tensor, values: Tensor) -> bool:
    """torch's fused kernel for the CPU has no bfloat16 products, and is slow for a few queries."""
    if not queries.is_cpu:
        return False
    if values.dtype == torch.bfloat16:
        return queries.shape[2] * values.shape[2] <= _MOST_PLAIN_SCORES
    return queries.shape[2] <= _FEW_QUERIES and not torch.is_grad_enabled()


def _plain_attention(heads: Heads, bias: Tensor | None, is_causal: bool) -> Tensor:
    queries, keys, values, scale, _, cap = heads
    blocks, _, size, width = queries.shape
    together = queries.reshape(blocks, keys.shape[1], -1, width) * scale  # heads that share keys
    scores = together @ keys.contiguous().mT
    if cap:
        scores = cap * torch.tanh(scores / cap)
    if is_causal:
        bias = scores.new_full((1, 1, size, size), float("-inf")).triu(1)
    if bias is not None:
        # No gradient reads the scores or passes to the bias, so autograd need not know.
        scores.detach().view(blocks, -1, size, keys.shape[2]).add_(bias)
    return (scores.softmax(3).to(values.dtype) @ values).view(queries.shape)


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
        blocks = heads.with_parts(
            p.unflatten(0, (bucket.blocks, -1)).transpose(1, 2) for p in parts
        )
        output = softmax_attention(blocks, bucket.bias, route.is_causal)
        outputs.append(output.transpose(1, 2).flatten(0, 1))
    return (torch.cat(outputs) if outputs[1:] else outputs[0]).index_select(0, route.unpadded)


def self_attention(
    route: Route, memory: Memory | None = None, sliding: Route | None = None
) -> Router:
    """Attend within the row, and leave each layer's keys and values in `memory`.

    Layers with a sliding window take the route `sliding`, if the row is long enough to need one.
    """

    def router(layer: int, heads: Heads) -> Tensor:
        if memory is not None:
            memory.append((heads.keys, heads.values))
        return attend(heads, sliding if sliding and heads.window else route)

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
        output = router(layer, heads.with_parts(part[:-spare] for part in heads[:3]))
        return F.pad(output, (0, 0, 0, 0, 0, spare))

    return padded
