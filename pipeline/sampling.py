"""Taking from a stream: in chunks, or by a lottery that ignores order and neighbours."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def within_budget(
    items: Iterable[Item], cost: Callable[[Item], int], budget: int
) -> Iterator[list[Item]]:
    """Chunks that cost at most the budget, unless one item alone costs more."""
    chunk, spent = list[Item](), 0
    for item in items:
        if chunk and spent + cost(item) > budget:
            yield chunk
            chunk, spent = [], 0
        chunk.append(item)
        spent += cost(item)
    if chunk:
        yield chunk


def lottery_number(name: str, seed: int | str) -> float:
    """Uniform from 0 to 1, and the same in every process."""
    return int.from_bytes(blake2b(f"{seed}/{name}".encode(), digest_size=6).digest()) / 2**48


def sample(
    items: Iterable[Item], count: int, seed: int | str, name: Callable[[Item], str]
) -> list[Item]:
    """Up to `count` items, streaming. Removing an item from the source changes at most one."""
    return heapq.nsmallest(count, items, key=lambda item: lottery_number(name(item), seed))
