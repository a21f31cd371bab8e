"""Segments of tokens laid end to end in one row, and the routes that attention takes among them.

Linear layers see the row as it is, with no padding. Only attention pads, and only among blocks of
about one size.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

_STRETCH = 96  # queries
_KEY_GRAIN = 128  # stretches share a bucket if their keys round up to one multiple of this


class Span(NamedTuple):
    start: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.start


class Tokens(NamedTuple):
    ids: Tensor  # [tokens]
    positions: Tensor  # [tokens]
    marks: Tensor  # [tokens]: whose token this is; each model embeds it in its own way


class Row:
    """Collects segments, and tells where each one lands."""

    def __init__(self) -> None:
        self.ids: list[int] = []
        self.positions: list[int] = []
        self.marks: list[int] = []

    def __len__(self) -> int:
        return len(self.ids)

    def add(self, ids: Sequence[int], position: int, marks: int | Sequence[int]) -> Span:
        start = len(self.ids)
        self.ids += ids
        self.positions += range(position, position + len(ids))
        self.marks += [marks] * len(ids) if isinstance(marks, int) else marks
        return Span(start, len(self.ids))

    def tokens(self) -> Tokens:
        return Tokens(*map(indices, (self.ids, self.positions, self.marks)))


def indices(values: Sequence[object]) -> Tensor:
    return torch.from_numpy(np.array(values, dtype=np.int64))  # much quicker than torch.tensor


class Block(NamedTuple):
    """Queries, and the only keys that they can see."""

    queries: Span
    keys: Span


class Bucket(NamedTuple):
    """Blocks padded to one size."""

    blocks: int
    queries: int
    keys: int
    bias: Tensor | None  # [blocks, 1, queries or 1, keys]; see `as_bias`


class Route(NamedTuple):
    buckets: list[Bucket]
    queries: Tensor  # the row's index of every padded query, bucket after bucket
    keys: Tensor  # the same for keys
    unpadded: Tensor  # [tokens]: where each token's output lies among the padded queries
    is_causal: bool


def causal_route(segments: Sequence[Span]) -> Route:
    """Each token sees its own segment up to itself."""
    return route([Block(segment, segment) for segment in segments], is_causal=True)


def route(
    blocks: Sequence[Block], windows: Sequence[np.ndarray] = (), is_causal: bool = False
) -> Route:
    """Plan attention for blocks whose queries cover the row once.

    Each of `windows` is [tokens, 2] and gives every query a span of keys. With any given, a query
    sees just those keys of its block that lie in one of its spans.
    """

    def in_windows(queries: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return np.logical_or.reduce(
            [(w[queries, 0] <= keys) & (keys < w[queries, 1]) for w in windows]
        )

    if windows and len(blocks) == 1 and (count := blocks[0].queries.size) > 2 * _STRETCH:
        every = np.arange(*blocks[0].keys)  # such as many replies to one context: each sees few

        def seen_by(own: Span) -> np.ndarray:
            return every[in_windows(np.arange(*own)[:, None], every).any(0)]

        return route_by_stretches(count, seen_by, in_windows)

    by_size: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        by_size[int(math.log2(block.queries.size * block.keys.size))].append(block)

    buckets, query_parts, key_parts = [], [], []
    unpadded = np.empty(sum(block.queries.size for block in blocks), dtype=np.int64)
    offset = 0
    for members in by_size.values():
        queries, is_query = pad_spans(np.array([block.queries for block in members]))
        keys, is_key = pad_spans(np.array([block.keys for block in members]))
        mask = is_key[:, None]
        if windows:
            mask = mask & in_windows(queries[:, :, None], keys[:, None])
        # Causal padding lies after every real query, and no mask lets the fastest kernels run.
        needed = None if is_causal or mask.all() else as_bias(torch.from_numpy(mask[:, None]))
        buckets.append(Bucket(len(members), queries.shape[1], keys.shape[1], needed))
        unpadded[queries[is_query]] = offset + np.flatnonzero(is_query)
        offset += queries.size
        query_parts.append(queries.ravel())
        key_parts.append(keys.ravel())
    orders = np.concatenate(query_parts), np.concatenate(key_parts), unpadded
    query_order, key_order, output_order = map(torch.from_numpy, orders)
    return Route(buckets, query_order, key_order, output_order, is_causal)


def route_by_stretches(
    count: int,
    seen_by: Callable[[Span], np.ndarray],
    sees: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> Route:
    """Cut a row of `count` queries into equal stretches, each with just the keys that it needs.

    `seen_by` gives those keys, and `sees` tells for queries and keys that broadcast.
    """
    size = -(-count // -(-count // _STRETCH))
    by_size: defaultdict[int, list[tuple[int, np.ndarray]]] = defaultdict(list)
    for start in range(0, count, size):
        seen = seen_by(Span(start, min(start + size, count)))
        by_size[-(-len(seen) // _KEY_GRAIN)].append((start, seen))

    buckets, query_parts, key_parts = [], [], []
    for members in by_size.values():
        starts, own_keys = zip(*members, strict=True)
        longest = max(sizes := list(map(len, own_keys)))
        queries = np.array(starts)[:, None] + np.arange(size)
        keys = np.stack([np.pad(own, (0, longest - len(own)), "edge") for own in own_keys])
        mask = np.arange(longest) < np.array(sizes)[:, None, None]
        mask = mask & sees(np.minimum(queries, count - 1)[:, :, None], keys[:, None])
        buckets.append(Bucket(len(keys), size, longest, as_bias(torch.from_numpy(mask[:, None]))))
        query_parts.append(queries.ravel())
        key_parts.append(keys.ravel())
    order = np.concatenate(query_parts)
    orders = np.minimum(order, count - 1), np.concatenate(key_parts), order.argsort()[:count]
    query_order, key_order, output_order = map(torch.from_numpy, orders)
    return Route(buckets, query_order, key_order, output_order, is_causal=False)


def as_bias(sees: Tensor) -> Tensor:
    """What attention adds to its scores: 0 where a query sees a key, and else minus infinity."""
    return 1 - 1 / sees.view(torch.uint8).bfloat16()  # several times as quick as `where`


def pad_spans(spans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[spans, 2] to [spans, longest] indices, padded with each span's last, and which are real."""
    starts, ends = spans[:, :1], spans[:, 1:]
    unclipped = starts + np.arange((ends - starts).max())
    return np.minimum(unclipped, ends - 1), unclipped < ends


def span_means(states: Tensor, spans: Tensor) -> Tensor:
    """[tokens, width] and [spans, 2] to [spans, width]."""
    places = torch.arange(len(states), device=states.device)
    inside = (spans[:, :1] <= places) & (places < spans[:, 1:])
    return inside.to(states.dtype) @ states / (spans[:, 1:] - spans[:, :1])
