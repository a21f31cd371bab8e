"""Which split a dialogue belongs to, such that no conversation is both learnt and scored."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .conversations import Conversations
from .matches import Matches, starts_of_runs
from .passages import Passages
from .settings import FilterSettings
from .splits import SPLITS

OUTCOMES = (*SPLITS, *(f"in_{split}" for split in SPLITS[1:]))  # a split, or why it is dropped

_TRAIN, _DEV = OUTCOMES.index("train"), OUTCOMES.index("dev")
_SMALL_GROUP = 10  # dialogues; such a group may go to any split, however small the corpus


@dataclass(frozen=True)
class Placement:
    outcomes: np.ndarray  # for each dialogue, an index into OUTCOMES
    groups: int  # that the train file's dialogues form; 0 if no split is carved from it


def place(
    conversations: Conversations, counts: Mapping[str, int], settings: FilterSettings
) -> Placement:
    """`counts` has the number of dialogues of each official split, in the order they came in."""
    codes = np.array([OUTCOMES.index(split) for split in counts], np.int8)
    outcomes = np.repeat(codes, list(counts.values()))
    if not len(conversations):
        return Placement(outcomes, 0)
    passages = Passages(conversations)
    if len(counts) > 1:
        _drop_held_out(outcomes, [*passages.copies(), passages.repeats()])
    shares = {"test": settings.test_share, "dev": settings.dev_share}
    shares = {split: share for split, share in shares.items() if share and split not in counts}
    is_free = outcomes == _TRAIN
    if not (shares and is_free.any()):
        return Placement(outcomes, 0)
    persons = conversations.heads["person"]
    groups = _group(passages, [persons, conversations.heads["conversation"]], is_free)
    positions = _positions(groups, passages.anchors()[is_free], persons[is_free])
    outcomes[is_free] = _carve(positions, np.bincount(groups), shares)[groups]
    return Placement(outcomes, len(positions))


def _drop_held_out(outcomes: np.ndarray, copies: list[Matches]) -> None:
    """Only a direct copy goes, so that a test cut from the end of a long chat spares the rest."""
    for split in reversed(SPLITS[1:]):
        code = OUTCOMES.index(split)
        for matches in copies:
            own = outcomes[matches.items]
            is_earlier = (own < code) & (own <= _DEV)  # the two tests may overlap
            dropped = matches.items[is_earlier & matches.any_has(own == code)]
            outcomes[dropped] = OUTCOMES.index(f"in_{split}")


def _group(passages: Passages, ids: list[np.ndarray], is_free: np.ndarray) -> np.ndarray:
    """For each free dialogue, the number of its group. Equal `ids` join two, unless 0."""
    numbers = np.cumsum(is_free, dtype=np.int32) - 1

    def links(matches: Matches) -> np.ndarray:
        return numbers[matches.where(is_free[matches.items]).links()]

    by_id = [links(Matches.among(np.flatnonzero(own), own[own != 0])) for own in ids]
    by_exchange = links(passages.distinctive())
    count = int(is_free.sum())
    groups = _components(count, [*by_id, by_exchange])
    is_tangled = (np.bincount(groups) > count / 2)[groups]
    if not is_tangled.any():
        return groups
    # In text from templates, chance chains most dialogues together. There, only copies count.
    by_exchange = by_exchange[:, ~is_tangled[by_exchange[0]]]
    return _components(count, [*by_id, by_exchange, *map(links, passages.copies())])


def _components(count: int, links: Iterable[np.ndarray]) -> np.ndarray:
    pairs = np.concatenate(list(links), axis=1)
    graph = coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), (count, count)).tocsr()
    del pairs
    return connected_components(graph, directed=False)[1]


def _positions(groups: np.ndarray, anchors: np.ndarray, persons: np.ndarray) -> np.ndarray:
    """From 0 to 1 for each group, whatever the order of the file and whatever else it holds."""
    has_person = persons != 0  # a person keeps their split as their chats come and go
    hashes = np.where(has_person, persons, anchors)
    # One member speaks for the group. Its low bits choose it, so its high bits stay uniform.
    order = np.lexsort((hashes.astype(np.uint32), ~has_person, groups))
    return hashes[order[starts_of_runs(groups[order])]] / 2**64


def _carve(positions: np.ndarray, sizes: np.ndarray, shares: Mapping[str, float]) -> np.ndarray:
    """The outcome of each group."""
    outcomes = np.full(len(positions), _TRAIN, np.int8)
    # Test and dev take opposite ends, so that changing one share leaves the other split alone.
    distances = {"test": positions, "dev": 1 - positions}
    # One long conversation, or one busy person, must not be most of a split.
    fits = {s: sizes <= max(2 * share * sizes.sum(), _SMALL_GROUP) for s, share in shares.items()}
    for split, share in shares.items():
        outcomes[fits[split] & (distances[split] < share)] = OUTCOMES.index(split)
    for split in shares:  # among few groups, chance may give a split none
        left = np.flatnonzero(outcomes == _TRAIN)
        if len(left) > 1 and not (outcomes == OUTCOMES.index(split)).any():
            order = np.lexsort((distances[split][left], (sizes * ~fits[split])[left]))
            outcomes[left[order[0]]] = OUTCOMES.index(split)
    return outcomes
