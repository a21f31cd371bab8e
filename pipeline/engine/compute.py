"""Where and in what pieces a model runs. It moves only rounding and dropout's masks."""

import re
from dataclasses import dataclass
from typing import Literal

from ..bounds import Count, NonNegative


@dataclass(frozen=True)
class ComputeSettings:
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    threads: Count | None = None  # of each stage; by default, its share of the cores
    processes: Count = 1  # on each host
    hosts: Count = 1
    rendezvous: str = ""  # host:port of the first host
    micro_batch_size: Count = 64  # the most examples in one training pass of one process
    pass_tokens: Count = 8192  # the most tokens in one, unless a single context has more
    checkpoint_seconds: NonNegative = 300

    def __post_init__(self) -> None:
        if self.hosts > 1 and not re.fullmatch(r".+:\d+", self.rendezvous):
            raise ValueError("rendezvous must be the first host's host:port when hosts is above 1")


def thread_limits(threads: int) -> dict[str, str]:
    """The environment under which torch, numpy, tokenizers and loky take that many cores."""
    names = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
    return dict.fromkeys([*names, "LOKY_MAX_CPU_COUNT"], str(threads))
