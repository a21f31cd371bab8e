"""Sequences as one row in which every common prefix stands once.

The row lists the tree of prefixes depth first. So a token sees another if that one stands before
it and has it in its subtree, and a stretch of the row sees only itself and the path to its start.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from .packing import Route, Tokens, route_by_stretches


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
        ends, positions = self._subtree_ends, self.positions

        def sees(queries: np.ndarray, keys: np.ndarray) -> np.ndarray:
            on_path = (keys <= queries) & (queries < ends[keys])
            return on_path & (positions[queries] - positions[keys] < window) if window else on_path

        return route_by_stretches(
            len(ends), lambda own: np.flatnonzero(ends[: own.end] > own.start), sees
        )
