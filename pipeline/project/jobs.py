"""`dvc repro`, with its stages counted, and with independent ones side by side.

DVC checks, runs and records each stage, as it always does. It lets go of its lock while a command
runs, and then another thread takes its turn.
"""

import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from graphlib import TopologicalSorter
from itertools import count, groupby
from typing import Any

import loky
import networkx
import psutil
from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc.repo.reproduce import get_active_graph

from ..engine.compute import ComputeSettings, thread_limits
from ..errors import LESS_MEMORY, InputError
from .warm import warm_start

Environment = dict[str, str]

_KILLED = re.compile(r"exited with (-9|137|247)$")  # SIGKILL, as Python and shells report it


def share_machine(jobs: int, compute: ComputeSettings) -> list[Environment]:
    """For each job its own GPUs, if there are any, and its share of the cores."""
    if compute.hosts > 1:
        raise InputError("--jobs is for one host, and compute.hosts is above 1")
    gpus, each = _gpus() if compute.device in ("auto", "cuda") else [], compute.processes
    if gpus and jobs * each > len(gpus):
        jobs = max(1, len(gpus) // each)
        print(f"Running {jobs} at a time: each job takes {each} of the {len(gpus)} GPUs.")
    limits = thread_limits(compute.threads or max(1, loky.cpu_count() // (jobs * each)))
    return [
        limits
        | {"BIPERSONA_JOB": str(job)}
        | ({"CUDA_VISIBLE_DEVICES": ",".join(gpus[job * each :][:each])} if gpus else {})
        for job in range(jobs)
    ]


def _gpus() -> list[str]:
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in visible.split(",") if name not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True)
    return [] if listed.returncode else listed.stdout.split()


class _LockInTurns:
    """DVC's lock, for one thread at a time. We keep it between turns, so no other `dvc` gets in."""

    is_locked = True

    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.lock, self.unlock = self.turn.acquire, self.turn.release


@contextmanager
def dvc_project() -> Iterator[Repo]:
    try:
        with Repo() as repo:
            yield repo
    except DvcException as error:
        message = str(error.__cause__ or error)
        if _KILLED.search(message):
            message += f". It was killed, most likely for want of memory; {LESS_MEMORY}"
        raise InputError(message) from None


def _places(graph: Any) -> Iterator[Environment]:
    """For each stage in turn. Only one that does run prints its place."""
    return ({"BIPERSONA_STAGE": f"{number} of {len(graph)}"} for number in count(1))


def reproduce_in_turn() -> None:
    def reproduce_one(stage: Any, **options: Any) -> Any:
        if changed := stage.reproduce(run_env=next(places), **options):
            stage.dump(update_pipeline=False)
        return changed

    with dvc_project() as repo:
        places = _places(get_active_graph(repo.index.graph))
        repo.reproduce(repro_fn=reproduce_one)


def reproduce(jobs: list[Environment]) -> None:
    """The first failure, or Ctrl-C, stops every job."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    changed: list[Any] = []
    with (
        dvc_project() as repo,
        repo.lock,
        repo.scm_context(quiet=True),
        warm_start(jobs[0]) as warm,
    ):
        graph = get_active_graph(repo.index.graph)  # from each stage to those that it needs
        repo.lock = _LockInTurns()
        try:
            _run_graph(graph, [job | warm for job in jobs], changed)
        finally:
            # All at once: each write parses the whole lock. If we are killed before it, DVC's
            # run cache has the results.
            for _, own in groupby(changed, lambda stage: stage.path):
                stages = list(own)
                stages[0].dvcfile.dump_stages(stages, update_pipeline=False)


def _run_graph(graph: Any, jobs: list[Environment], changed: list[Any]) -> None:
    def reproduce_one(stage: Any, job: Environment) -> None:
        with stage.repo.lock.turn:
            if stage.reproduce(run_env=job | next(places)):
                changed.append(stage)

    places = _places(graph)
    order = TopologicalSorter({stage: list(graph.successors(stage)) for stage in graph})
    for check in (stage for stage in graph if stage.addressing == "check"):
        for stage in set(graph) - {check, *graph.successors(check)}:
            order.add(stage, check)  # a bad setting must show before anything long starts
    order.prepare()
    awaited_by = {stage: len(networkx.ancestors(graph, stage)) for stage in graph}
    free, ready = list(jobs), list[Any]()
    running: dict[Future[None], tuple[Any, Environment]] = {}
    with ThreadPoolExecutor(len(jobs)) as pool:
        try:
            while order.is_active():
                ready = sorted([*ready, *order.get_ready()], key=awaited_by.__getitem__)
                while free and ready:
                    stage, job = ready.pop(), free.pop()
                    running[pool.submit(reproduce_one, stage, job)] = stage, job
                for ended in wait(running, return_when=FIRST_COMPLETED).done:
                    stage, job = running.pop(ended)
                    ended.result()
                    order.done(stage)
                    free.append(job)
        finally:
            while wait(running, timeout=0.1).not_done:  # a thread may yet start its command
                for process in psutil.Process().children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        process.terminate()
            changed.sort(key=list(graph).index)  # so that the lock has one order
