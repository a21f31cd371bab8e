"""What a run would do, and why. It writes nothing."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec
import networkx
from dvc.dependency import ParamsDependency
from dvc.repo.reproduce import get_active_graph

from .code import fingerprints
from .jobs import dvc_project
from .layout import CODE, PLAN
from .locks import changed_keys
from .params import PARAMS, read_yaml, setting
from .plan import plan_run
from .schema import check_params

_STATES = {"deleted": "is missing", "not in cache": "is not in DVC's cache"}


def describe_run() -> Iterator[str]:
    check_params(params := read_yaml(PARAMS))
    # As the first two stages would write them: `dvc status` sees no further than those.
    plan = msgspec.json.decode(msgspec.json.encode(plan_run(partial(setting, params))))
    files = {PARAMS.name: params, CODE.name: fingerprints(params), PLAN.name: plan}
    certain, possible = set[Any](), set[Any]()
    with dvc_project() as repo, repo.lock:
        graph = get_active_graph(repo.index.graph)
        for stage in networkx.dfs_postorder_nodes(graph):
            if reasons := _reasons(stage, files):
                certain.add(stage)
                yield f"{stage.addressing}: {'; '.join(reasons)}"
            elif awaited := _awaited(stage, graph, certain | possible):
                possible.add(stage)
                yield f"{stage.addressing}: only if the output of {' or '.join(awaited)} changes"
    yield (
        f"{len(certain)} of {len(graph)} stages would run or come from DVC's cache, "
        f"and {len(possible)} more may."
        if certain
        else "Nothing would run."
    )


def _reasons(stage: Any, files: dict[str, Any]) -> list[str]:
    if not all(out.hash_info for out in stage.outs):
        return ["it has not run"]
    reasons = ["its command has changed"] * stage.changed_stage()
    for item in (*stage.deps, *stage.outs):
        if isinstance(item, ParamsDependency) and item.def_path in files:
            recorded = dict.fromkeys(item.params) | (item.hash_info.value or {})
            if keys := changed_keys(recorded, files[item.def_path]):
                what = "its code" if item.def_path == CODE.name else ", ".join(keys)
                reasons.append(f"{what} changed")
        elif status := item.status():
            reasons.append(f"{item} {_STATES.get(str(status[str(item)]), 'changed')}")
    return reasons


def _awaited(stage: Any, graph: Any, running: set[Any]) -> list[str]:
    names = (own.addressing for own in graph.successors(stage) if own in running)
    return sorted({name.partition("@")[0] for name in names} - {"code", "check"})
