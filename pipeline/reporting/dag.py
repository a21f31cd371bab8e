"""The stages of `dvc.yaml` as a graph, laid out in rows from top to bottom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import networkx
from grandalf import graphs
from grandalf.layouts import SugiyamaLayout

_BOX_HEIGHT, _LETTER, _PADDING, _GAP = 28, 7.4, 24, 24

Edge = tuple[str, str]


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
    vertices = {name: graphs.Vertex(name) for name in stages}
    for name, vertex in vertices.items():
        vertex.view = SimpleNamespace(w=round(len(name) * _LETTER + _PADDING), h=_BOX_HEIGHT)
    edges = {(a, b): graphs.Edge(vertices[a], vertices[b]) for a, b in _nearest_needs(stages)}
    # Not `Graph`, which orders the edges by their addresses.
    layout = SugiyamaLayout(graphs.graph_core(list(vertices.values()), list(edges.values())))
    layout.yspace, layout.dw = _GAP, 0  # a passing edge takes no width of its own
    layout.init_all()
    layout.draw(3)
    views = [each.view for layer in layout.layers for each in layer]
    left = min(view.xy[0] - view.w / 2 for view in views) - _GAP

    def centre(vertex: Any) -> tuple[int, int]:
        return round(vertex.view.xy[0] - left), round(vertex.view.xy[1]) + _GAP // 2

    boxes = [
        Box(name, stage.get("desc", ""), "matrix" in stage, *centre(vertex), vertex.view.w)
        for (name, stage), vertex in zip(stages.items(), vertices.values(), strict=True)
    ]
    # A long edge passes through a vertex of its own in each row between its ends.
    routes = {key: [*edge.v, *layout.ctrls.get(edge, {}).values()] for key, edge in edges.items()}
    paths = {key: _path(set(map(centre, route))) for key, route in routes.items()}
    width = round(max(view.xy[0] + view.w / 2 for view in views) - left) + _GAP
    return Dag(boxes, paths, width, max(box.y for box in boxes) + _BOX_HEIGHT)


def _nearest_needs(stages: Mapping[str, Any]) -> list[Edge]:
    """From each stage to those that read its outputs, less what a longer path implies."""

    def paths(stage: Mapping[str, Any], *keys: str) -> list[str]:
        entries = (entry for key in keys for entry in stage.get(key, ()))
        return [f"{entry if isinstance(entry, str) else next(iter(entry))}/" for entry in entries]

    def files_of_params(stage: Mapping[str, Any]) -> list[str]:
        return [file for own in stage.get("params", ()) if isinstance(own, dict) for file in own]

    made = [(out, n) for n, s in stages.items() for out in paths(s, "outs", "metrics", "plots")]
    graph = networkx.DiGraph(
        (maker, name)
        for name, stage in stages.items()
        for need in paths(stage, "deps") + [f"{file}/" for file in files_of_params(stage)]
        for out, maker in made
        if need.startswith(out) or out.startswith(need)
    )
    return list(filter(networkx.transitive_reduction(graph).edges.__contains__, graph.edges))


def _path(centres: set[tuple[int, int]]) -> str:
    """Curves between the rows and straight through them, so that no edge crosses a box."""
    curves = []
    for (x, upper), (next_x, lower) in pairwise(sorted(centres, key=lambda centre: centre[1])):
        top, bottom = upper + _BOX_HEIGHT // 2, lower - _BOX_HEIGHT // 2
        middle = (top + bottom) // 2
        curves.append(f"{x} {top}C{x} {middle} {next_x} {middle} {next_x} {bottom}")
    return "M" + "L".join(curves)
