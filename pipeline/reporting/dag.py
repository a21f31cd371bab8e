"""The stages of `dvc.yaml` as a graph, laid out in rows from top to bottom."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import Any

_ROW, _BOX_HEIGHT, _LETTER, _PADDING, _GAP = 56, 28, 7.4, 24, 20
_SWEEPS = 16

Edge = tuple[str, str]
Slot = tuple[str, int]  # a stage in its row, or the trunk that its longer edges share in another


@dataclass(frozen=True)
class Box:
    name: str
    description: str
    is_repeated: bool  # once for each system or seed
    x: int  # of the centre
    y: int
    width: int
    height = _BOX_HEIGHT


@dataclass(frozen=True)
class Dag:
    boxes: Sequence[Box]
    paths: Mapping[Edge, str]  # SVG path data
    width: int
    height: int


def draw_dag(stages: Mapping[str, Any]) -> Dag:
    parents = _nearest_parents(stages)
    row: dict[str, int] = {}
    for name, own in parents.items():
        row[name] = 1 + max((row[parent] for parent in own), default=-1)
    routes = {
        (a, b): [(a, row[a]), *((f"from {a}", r) for r in range(row[a] + 1, row[b])), (b, row[b])]
        for b in parents
        for a in parents[b]
    }
    widths = {slot: 0 for route in routes.values() for slot in route}
    widths |= {(name, row[name]): round(len(name) * _LETTER + _PADDING) for name in stages}
    x = _spread(widths, [link for route in routes.values() for link in pairwise(route)])
    boxes = [
        Box(name, stage.get("desc", ""), "matrix" in stage, x[slot], _y(slot), widths[slot])
        for name, stage in stages.items()
        for slot in [(name, row[name])]
    ]
    paths = {edge: _path(route, x) for edge, route in routes.items()}
    width = max(x[slot] + widths[slot] // 2 for slot in x) + _GAP
    return Dag(boxes, paths, width, (max(row.values()) + 1) * _ROW)


def _nearest_parents(stages: Mapping[str, Any]) -> dict[str, list[str]]:
    """In running order. A parent that is also a parent's ancestor is left out."""

    def paths(stage: Mapping[str, Any], *keys: str) -> list[str]:
        entries = (entry for key in keys for entry in stage.get(key, ()))
        return [f"{entry if isinstance(entry, str) else next(iter(entry))}/" for entry in entries]

    made = [(out, n) for n, s in stages.items() for out in paths(s, "outs", "metrics", "plots")]
    parents = {}
    for name, stage in stages.items():
        needs = paths(stage, "deps")
        makers = (
            n for out, n in made if any(d.startswith(out) or out.startswith(d) for d in needs)
        )
        parents[name] = list(dict.fromkeys(makers))
    ancestors: dict[str, set[str]] = {}
    nearest = {}
    for name in TopologicalSorter(parents).static_order():
        remote = {ancestor for parent in parents[name] for ancestor in ancestors[parent]}
        ancestors[name] = remote | set(parents[name])
        nearest[name] = [parent for parent in parents[name] if parent not in remote]
    return nearest


def _spread(widths: Mapping[Slot, int], links: Sequence[tuple[Slot, Slot]]) -> dict[Slot, int]:
    """Pull each slot towards its neighbours, row by row, which also undoes most crossings."""
    neighbours, rows = defaultdict(list), defaultdict(list)
    for upper, lower in links:
        neighbours[upper].append(lower)
        neighbours[lower].append(upper)
    for slot in widths:
        rows[slot[1]].append(slot)
    x = dict.fromkeys(widths, 0.0)
    for sweep in range(_SWEEPS):
        is_upward = sweep % 2 == 1
        for level in sorted(rows, reverse=is_upward):
            wanted = {}
            for slot in rows[level]:
                passed = [x[n] for n in neighbours[slot] if (n[1] > level) == is_upward]
                pulls = passed if sweep < _SWEEPS // 2 else [x[n] for n in neighbours[slot]]
                unpulled = [slot] if neighbours[slot] else rows[level]
                wanted[slot] = fmean(pulls or [x[other] for other in unpulled])
            x |= _apart(wanted, widths)
    _straighten(x, widths)
    left = min(x[slot] - widths[slot] / 2 for slot in x)
    return {slot: round(x[slot] - left + _GAP) for slot in x}


def _straighten(x: dict[Slot, float], widths: Mapping[Slot, int]) -> None:
    """Move each trunk under its place in the row above, where nothing is in the way."""
    continued = sorted((level, name) for name, level in x if (name, level - 1) in x)
    for level, name in continued * _SWEEPS:  # one move can clear the way for another
        low, high = sorted((x[name, level], x[name, level - 1]))
        others = (slot for slot in x if slot[1] == level and slot[0] != name)
        if not any(low - (room := (widths[o] + _GAP) / 2) < x[o] < high + room for o in others):
            x[name, level] = x[name, level - 1]


def _apart(wanted: Mapping[Slot, float], widths: Mapping[Slot, int]) -> dict[Slot, float]:
    """The mean of pushing overlapping slots to the right and of pushing them to the left."""
    order = sorted(wanted, key=wanted.__getitem__)
    pairs = [(a, b, (widths[a] + widths[b]) / 2 + _GAP) for a, b in pairwise(order)]
    right, left = dict(wanted), dict(wanted)
    for a, b, distance in pairs:
        right[b] = max(right[b], right[a] + distance)
    for a, b, distance in reversed(pairs):
        left[a] = min(left[a], left[b] - distance)
    return {slot: (left[slot] + right[slot]) / 2 for slot in order}


def _y(slot: Slot) -> int:
    return slot[1] * _ROW + _ROW // 2


def _path(route: Sequence[Slot], x: Mapping[Slot, int]) -> str:
    """Curves between the rows and straight through them, so that no edge crosses a box."""
    curves = []
    for upper, lower in pairwise(route):
        top, bottom = _y(upper) + _BOX_HEIGHT // 2, _y(lower) - _BOX_HEIGHT // 2
        middle = (top + bottom) // 2
        curves.append(
            f"{x[upper]} {top}C{x[upper]} {middle} {x[lower]} {middle} {x[lower]} {bottom}"
        )
    return "M" + "L".join(curves)
