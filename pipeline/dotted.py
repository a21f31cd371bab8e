"""Nested settings by their dotted keys."""

from collections.abc import Iterator, Mapping
from typing import Any


def flatten(tree: Mapping[str, Any], parent: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from flatten(value, f"{parent}{key}.")
        else:
            yield f"{parent}{key}", value


def differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """The keys that one lacks, or whose values differ."""
    old, new = dict(flatten(before)), dict(flatten(after))
    return [key for key in old | new if (key in old, old.get(key)) != (key in new, new.get(key))]
