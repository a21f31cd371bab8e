"""Sequences as one row in which every common prefix stands once.

The row lists the tree of prefixes depth first. So a token sees another if that one stands before
it and has it in its subtree, and a stretch of the row sees only itself and the path to its start.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from .packing import Bucket, Route, Tokens, as_bias

_QUERIES = 128  # in a block of attention
_KEY_GRAIN = 64  # blocks share a bucket if their keys round up to one multiple of this


def shared_size(first: Sequence[int], second: Sequence[int]) -> int:
    """Of their common prefix."""
    size = min(len(first), len(second))
    differences = np.flatnonzero(np.not_equal(first[:size], second[:size]))
    return int(differences[0]) if len(differences) else size


def tree_size(sequences: Sequence[list[int]]) -> int:
    ordered = pairwise([[], *sorted(sequences)])
    return sum(len(own) - shared_size(before, own) for before, own in ordered)


class PrefixTree:
    def __init__(self, sequences: Sequence[list[int]]) -> None:
        ids: list[int] = []
        paths: dict[int, np.ndarray] = {}
        before, path = list[int](), np.arange(0)
        for index in sorted(range(len(sequences)), key=sequences.__getitem__):
            shared = shared_size(before, own := sequences[index])
            path = np.concatenate([path[:shared], len(ids) + np.arange(len(own) - shared)])
            ids += own[shared:]
            before, paths[index] = own, path
        self.ids = np.array(ids, dtype=np.int64)
        self.paths = [paths[index] for index in range(len(sequences))]  # each one's places
        self.positions, self._subtree_ends = np.empty_like(self.ids), np.empty_like(self.ids)
        for path in paths.values():  # in the row's order, so that the last descendant decides
            self.positions[path], self._subtree_ends[path] = np.arange(len(path)), path[-1] + 1

    def tokens(self) -> Tokens:
        return Tokens(*map(torch.from_numpy, (self.ids, self.positions, np.zeros_like(self.ids))))

    def route(self, window: int | None = None) -> Route:
        """Each token sees its own path, or the last `window` tokens of it."""
        count, ends = len(self.ids), self._subtree_ends
        size = -(-count // -(-count // _QUERIES))
        by_size: defaultdict[int, list[tuple[int, np.ndarray]]] = defaultdict(list)
        for start in range(0, count, size):
            seen = np.flatnonzero(ends[: start + size] > start)
            by_size[-(-len(seen) // _KEY_GRAIN)].append((start, seen))

        buckets, query_parts, key_parts = [], [], []
        for members in by_size.values():
            starts, seen_by = zip(*members, strict=True)
            longest = max(map(len, seen_by))
            queries = np.array(starts)[:, None, None] + np.arange(size)[:, None]
            keys = np.stack([np.pad(own, (0, longest - len(own)), "edge") for own in seen_by])
            is_key = np.arange(longest) < np.array(list(map(len, seen_by)))[:, None, None]
            query_parts.append(queries.ravel())
            key_parts.append(keys.ravel())
            queries, keys = np.minimum(queries, count - 1), keys[:, None]
            mask = is_key & (keys <= queries) & (queries < ends[keys])
            if window:
                mask &= self.positions[queries] - self.positions[keys] < window
            buckets.append(
                Bucket(len(members), size, longest, as_bias(torch.from_numpy(mask[:, None])))
            )
        order = np.concatenate(query_parts)
        orders = np.minimum(order, count - 1), np.concatenate(key_parts), order.argsort()[:count]
        query_order, key_order, output_order = map(torch.from_numpy, orders)
        return Route(buckets, query_order, key_order, output_order, is_causal=False)
