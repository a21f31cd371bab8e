"""Which items of an array have equal hashes. Sorting needs a tenth of the memory of a set."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Matches:
    """Items that share their key with another. Those of one key are adjacent and in order."""

    items: np.ndarray
    labels: np.ndarray  # for each item, the number of its key

    @classmethod
    def among(cls, items: np.ndarray, keys: np.ndarray) -> "Matches":
        order = np.argsort(keys, kind="stable")
        is_first = starts_of_runs(keys[order])
        is_shared = ~(is_first & np.roll(is_first, -1))
        return cls(items[order[is_shared]], np.cumsum(is_first[is_shared], dtype=np.int32) - 1)

    def where(self, wanted: np.ndarray) -> "Matches":
        return Matches(self.items[wanted], self.labels[wanted])

    def sizes(self) -> np.ndarray:
        """For each item, how many have its key."""
        return np.bincount(self.labels)[self.labels]

    def any_has(self, flags: np.ndarray) -> np.ndarray:
        """For each item, whether one with its key is flagged."""
        flagged = np.zeros(self.labels.max(initial=0) + 1, bool)
        flagged[self.labels[flags]] = True
        return flagged[self.labels]

    def ranks(self) -> np.ndarray:
        """For each item, how many with its key come before it."""
        return np.arange(len(self.labels)) - np.searchsorted(self.labels, self.labels)

    def links(self) -> np.ndarray:
        """Pairs of items, in two rows, that chain together all those of a key."""
        linked = (self.labels[1:] == self.labels[:-1]) & (self.items[1:] != self.items[:-1])
        return np.stack([self.items[:-1][linked], self.items[1:][linked]])


def starts_of_runs(values: np.ndarray) -> np.ndarray:
    """Whether each value differs from the one before it."""
    is_start = np.ones(len(values), bool)
    is_start[1:] = values[1:] != values[:-1]
    return is_start
