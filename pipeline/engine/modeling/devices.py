"""The device that this process computes on, and its place among the other processes."""

import ctypes
import os
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

from ...errors import InputError
from .settings import Precision
from .shipping import Parcel, mapped

Item = TypeVar("Item")

_TAKES_PARCELS = ("cuda",)
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from malloc.h


@dataclass(frozen=True)
class Worker:
    device: torch.device
    rank: int = 0
    count: int = 1

    @classmethod
    def start(cls, device: str = "auto") -> "Worker":
        """One process on its own."""
        _keep_freed_memory()
        present = {
            "cuda": torch.cuda.is_available(),
            "cpu": True,
            "mps": torch.backends.mps.is_available(),  # never auto: it keeps a graph for each shape
        }
        usable = [name for name, is_present in present.items() if is_present]
        if device not in ("auto", *usable):
            raise InputError(f"the device is {device}, but torch can use only {', '.join(usable)}")
        # cuDNN's attention makes a plan for each new shape, and ours change at every step.
        torch.backends.cuda.enable_cudnn_sdp(False)
        return cls(torch.device(usable[0] if device == "auto" else device))

    @classmethod
    def join(cls, device: str, task: str) -> "Worker":
        """Under torchrun, one of its processes; otherwise as `start`. It says where it runs."""
        worker = cls.start(device)
        if dist.is_torchelastic_launched():
            worker = cls._among_others(worker)
        if worker.leads:
            print(f"{task} runs on {worker.describe()}", flush=True)
        return worker

    @classmethod
    def _among_others(cls, alone: "Worker") -> "Worker":
        on_cuda, local_rank = alone.device.type == "cuda", int(os.environ["LOCAL_RANK"])
        if alone.device.type == "mps" or (on_cuda and local_rank >= torch.cuda.device_count()):
            raise InputError("compute.processes is above this host's number of CUDA devices")
        if on_cuda:
            torch.cuda.set_device(local_rank)
        dist.init_process_group("cpu:gloo,cuda:nccl" if on_cuda else "gloo")
        return cls(alone.device, dist.get_rank(), dist.get_world_size())

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def describe(self) -> str:
        name = torch.cuda.get_device_name() if self.device.type == "cuda" else self.device.type
        threads = f" ({torch.get_num_threads()} threads)" if self.device.type == "cpu" else ""
        return f"{self.count} x {name}{threads}"

    def share(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[self.rank :: self.count]

    def sum_(self, tensor: Tensor) -> Tensor:
        """Replace the tensor by its sum over all workers."""
        if self.count > 1:
            dist.all_reduce(tensor)
        return tensor

    def gather(self, item: Item) -> list[Item]:
        """Every worker's item."""
        items = [item] * self.count
        if self.count > 1:
            dist.all_gather_object(items, item)
        return items

    def wait_for_all(self) -> None:
        self.sum_(torch.zeros(1))

    def autocast(self, precision: Precision) -> torch.autocast:
        reduced = precision == "bfloat16"
        if precision in ("auto", "native") and self.device.type == "cuda":
            reduced = torch.cuda.is_bf16_supported(False)
        elif precision == "native" and self.device.type == "cpu":
            reduced = torch.cpu._is_avx512_bf16_supported()
        return torch.autocast(self.device.type, torch.bfloat16, enabled=reduced)

    def move(self, batch: Any) -> Any:
        """Copy the tensors of nested named tuples and lists to the device."""
        if isinstance(parcel := self.for_moving(batch), Parcel):
            return parcel.open_on(self.device)
        return mapped(batch, Tensor, lambda tensor: tensor.to(self.device))

    def for_moving(self, batch: Any) -> Any:
        """The host's part of `move`, which a loader process can do ahead of time."""
        is_needed = self.device.type in _TAKES_PARCELS and not isinstance(batch, Parcel)
        return Parcel.of(batch) if is_needed else batch


def _keep_freed_memory() -> None:
    """glibc unmaps each large tensor when it is freed, so every step would fault it in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
