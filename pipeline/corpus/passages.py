"""The passages that dialogues share: which are common to many, and which make two of them copies.

An exchange is two turns in a row, and is known by the place of the first.
"""

from collections.abc import Iterator

import numpy as np

from .conversations import SHORT, Conversations
from .matches import Matches, starts_of_runs

MANY = 10  # an exchange of more conversations than this is common, like a bot's greeting

_REACH = 16  # turns on either side of an exchange, within which conversations are told apart
_COPIED_RUN = 5  # turns in a row, which different people do not share even in text from templates
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Passages:
    def __init__(self, conversations: Conversations) -> None:
        self._all = conversations
        self._turns, self._owners = conversations.turns, conversations.owners
        places = self._exchange_places()
        shared = Matches.among(places, self._hash(places, 2))
        del places
        is_common = self._are_common(shared)
        self._common_places = shared.items[is_common]
        self._distinctive = shared.where(~is_common)

    def distinctive(self) -> Matches:
        """The dialogues that share an exchange which is not common."""
        return self._by_dialogue(self._distinctive)

    def anchors(self) -> np.ndarray:
        """For each dialogue, a hash of its first exchange that is not common."""
        heads = self._all.heads
        is_own = self._owners[:-1] == self._owners[1:]
        is_own[self._common_places] = False
        is_opening = starts_of_runs(self._owners[:-1])
        anchors = np.where(is_own[is_opening], heads["opening"], heads["script"])
        places = np.flatnonzero(is_own)
        firsts = places[starts_of_runs(self._owners[places])]
        firsts = firsts[~is_opening[firsts]]
        anchors[self._owners[firsts]] = self._hash(firsts, 2)
        return anchors

    def copies(self) -> Iterator[Matches]:
        """The dialogues that share more than chance or a template would give them."""
        yield self._by_dialogue(self._unmistakable())
        is_shared = np.zeros(len(self._turns), bool)
        is_shared[self._distinctive.items] = True
        places = np.flatnonzero(is_shared)
        for width in range(2, _COPIED_RUN + 1):
            places = places[is_shared[places + width - 2]]
            runs = self._by_dialogue(self._same_runs(places, width))
            if width < _COPIED_RUN:  # a shorter run has to be all of one dialogue
                runs = runs.where(runs.any_has(self._all.heads["length"][runs.items] == width))
            yield runs

    def repeats(self) -> Matches:
        """The dialogues that are equal from end to end, however common their exchanges are."""
        heads = self._all.heads
        starts = np.flatnonzero(starts_of_runs(self._owners[:-1]))
        weights = np.arange(len(self._turns)) - starts[self._owners[:-1]]
        keys = np.add.reduceat(self._turns * _MIX ** weights.view(np.uint64), starts)
        is_short = np.add.reduceat(self._all.sizes, starts, dtype=np.int64) < SHORT
        return Matches.among(np.arange(len(heads)), keys + heads["profiles"] * is_short)

    def _are_common(self, shared: Matches) -> np.ndarray:
        """Counts conversations, not records: any number of windows on one chat agree on what
        stands around an exchange, while chats with one greeting go different ways."""
        is_common = np.zeros(shared.labels.max(initial=0) + 1, bool)
        frequent = shared.where(shared.sizes() > MANY)
        for step in (1, -1):
            rest = frequent.where(~is_common[frequent.labels])
            places, labels = rest.items, rest.labels
            contexts = self._all.heads["person"][self._owners[places]] + self._strangers(places, 2)
            places = places + (step > 0)
            for _ in range(_REACH + 1):
                is_common |= _count_distinct(labels, contexts, len(is_common)) > MANY
                goes_on = (self._owners[places + step] == self._owners[places]) & ~is_common[labels]
                places, labels = places[goes_on] + step, labels[goes_on]
                contexts = contexts[goes_on] * _MIX + self._turns[places]
        return is_common[shared.labels]

    def _unmistakable(self) -> Matches:
        """Exchanges under the same profiles, where neither turn is ever paired with another."""
        shared = self._distinctive.items
        found = Matches.among(shared, self._hash(shared, 2) + self._profiles(shared))
        for side in (0, 1):
            places = self._exchange_places()
            turns = self._turns[places + side] + self._profiles(places)
            turns.sort()
            own = self._turns[found.items + side] + self._profiles(found.items)
            uses = np.searchsorted(turns, own, "right") - np.searchsorted(turns, own)
            is_sole = uses == found.sizes()
            if side == 0:  # a window may end on the first turn after a greeting
                is_sole |= found.any_has(self._owners[found.items + 2] != self._owners[found.items])
            found = found.where(is_sole)
        return found

    def _same_runs(self, places: np.ndarray, width: int) -> Matches:
        return Matches.among(places, self._hash(places, width) + self._strangers(places, width))

    def _strangers(self, places: np.ndarray, width: int) -> np.ndarray:
        """A hash that keeps short runs apart when they are said under different profiles."""
        sizes = sum(self._all.sizes[offset:][places] for offset in range(width))
        return self._profiles(places) * (sizes < SHORT)

    def _hash(self, places: np.ndarray, width: int) -> np.ndarray:
        keys = self._turns[places]
        for offset in range(1, width):
            keys *= _MIX
            keys += self._turns[offset:][places]
        return keys

    def _profiles(self, places: np.ndarray) -> np.ndarray:
        return self._all.heads["profiles"][self._owners[places]]

    def _exchange_places(self) -> np.ndarray:
        return np.flatnonzero(self._owners[:-1] == self._owners[1:]).astype(np.int32)

    def _by_dialogue(self, matches: Matches) -> Matches:
        return Matches(self._owners[matches.items], matches.labels)


def _count_distinct(labels: np.ndarray, hashes: np.ndarray, size: int) -> np.ndarray:
    """For each label. Half of a hash is enough to count to MANY, and one plain sort is fast."""
    pairs = labels.astype(np.uint64) << 32 | hashes >> 32
    pairs.sort()
    return np.bincount((pairs[starts_of_runs(pairs)] >> 32).view(np.int64), minlength=size)
