"""Timing rivals side by side."""

import platform
import re
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import Any

import torch

from pipeline.engine.modeling.devices import Worker
from pipeline.engine.modeling.products import frozen, product

Work = Callable[[], Any]
Figures = dict[str, dict[str, Any]]  # by the name of the benchmark

_ENOUGH_SECONDS = 15  # a rival that has run this long runs no further round
_OPERATORS = {
    "products": "linear_pointwise|::(add)?mm",
    "attention": "scaled_dot_product|::bmm",
    "copies": "copy_|fill_|index_select|::cat",
    "softmax_and_top_tokens": "softmax|exp_|topk|amax",
    "activation_and_norm": "gelu|layer_norm",
    "optimiser": "adam|foreach|vector_norm",
}


class DisagreementError(Exception):
    """Two rivals did not compute the same thing, so their times cannot be compared."""


def timed(work: Work) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def race(rivals: Mapping[str, Work], rounds: int = 3) -> tuple[dict[str, float], dict[str, Any]]:
    """Each one's median seconds and last result. They take turns, so drift hits all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    results = {}
    for _ in range(rounds):
        for name, work in rivals.items():
            if sum(seconds[name]) < _ENOUGH_SECONDS:
                elapsed, results[name] = timed(work)
                seconds[name].append(elapsed)
    return {name: median(own) for name, own in seconds.items()}, results


def best_settings(settings: Mapping[str, Work]) -> str:
    """The name of a peer's fastest way to do the work."""
    return fastest(race(settings, rounds=1)[0])


def fastest(seconds: Mapping[str, float]) -> str:
    print("  tried", {name: round(own, 2) for name, own in seconds.items()}, flush=True)
    return min(seconds, key=seconds.__getitem__)


def profile(work: Work) -> dict[str, float]:
    """The share of the host's time that each kind of operator takes."""
    for _round in ("warm up", "measure"):  # the profiler's own allocations first move the heap
        with torch.profiler.profile() as profiler:
            seconds, _ = timed(work)
    shares = dict.fromkeys(_OPERATORS, 0.0)
    for event in profiler.key_averages():
        if kind := next(
            (k for k, names in _OPERATORS.items() if re.search(names, event.key)), None
        ):
            shares[kind] += event.self_cpu_time_total / 1e6 / seconds
    return shares | {"other": 1 - sum(shares.values())}


def versus(ours: float, peer: float, **details: Any) -> dict[str, Any]:
    return {"ratio": peer / ours, "ours_seconds": ours, "peer_seconds": peer, **details}


def product_rate(worker: Worker) -> float:
    """FLOP a second of the fastest large matrix product that this machine gives us."""
    size = 8192 if worker.device.type == "cuda" else 1536
    left, right = torch.randn(2, size, size, device=worker.device)
    with worker.autocast("auto"):
        packed = frozen(right)
        assert isinstance(packed, torch.Tensor)
        left = left.to(packed.dtype)
        ways = [lambda: product(left, packed), lambda: left @ right]
        return 2 * size**3 / min(timed(way)[0] for way in ways for _ in range(20))


def hardware(worker: Worker) -> str:
    if worker.device.type == "cuda":
        return torch.cuda.get_device_name()
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    name, vectors = (
        named[1] if named else platform.processor(),
        torch.backends.cpu.get_cpu_capability(),
    )
    return f"{name} ({vectors}), {torch.get_num_threads()} threads"
