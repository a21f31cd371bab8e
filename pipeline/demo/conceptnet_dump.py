"""The demo's word relations as rows of ConceptNet's official dump."""

import json

from .wording import Edge, Wording


def conceptnet_rows(wording: Wording) -> list[str]:
    categories = [
        Edge("IsA", f"{wording.language}/{interest}", f"{wording.language}/{category}", 2.0)
        for interest, category in wording.category_of.items()
    ]
    return sorted(map(_row, [*wording.edges, *categories]))


def _row(edge: Edge) -> str:
    uris = [f"/r/{edge.relation}", f"/c/{edge.start}", f"/c/{edge.end}"]
    assertion = "/a/[" + ",".join(f"{uri}/" for uri in uris) + "]"
    details = {"dataset": "/d/bipersona/demo", "sources": [], "weight": edge.weight}
    return "\t".join([assertion, *uris, json.dumps(details)])
