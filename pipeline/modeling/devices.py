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

from ..errors import InputError
from .settings import Precision

Item = TypeVar("Item")

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # from malloc.h


@dataclass(frozen=True)
class Worker:
    device: torch.device
    rank: int = 0
    count: int = 1

    @classmethod
    def start(cls, device: str = "auto") -> "Worker":
        """Pick the device and, under torchrun, join the other processes."""
        _keep_freed_memory()
        present = {
            "cuda": torch.cuda.is_available(),
            "mps": torch.backends.mps.is_available(),
            "cpu": True,
        }
        if device == "auto":
            device = next(name for name, is_present in present.items() if is_present)
        elif not present[device]:
            raise InputError(f"compute.device is {device}, which this machine's torch cannot use")
        if device == "cuda":
            torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
        if not dist.is_torchelastic_launched():
            return cls(torch.device(device))
        dist.init_process_group("cpu:gloo,cuda:nccl" if device == "cuda" else "gloo")
        return cls(torch.device(device), dist.get_rank(), dist.get_world_size())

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
        if precision == "auto":
            reduced = self.device.type == "cuda" and torch.cuda.is_bf16_supported(False)
        else:
            reduced = precision == "bfloat16"
        return torch.autocast(self.device.type, torch.bfloat16, enabled=reduced)

    def move(self, batch: Any) -> Any:
        """Copy the tensors of nested named tuples and lists to the device."""
        if isinstance(batch, Tensor):
            # An unblocked copy from ordinary memory is only safe on CUDA.
            return batch.to(self.device, non_blocking=self.device.type == "cuda")
        if isinstance(batch, list):
            return [self.move(part) for part in batch]
        if hasattr(batch, "_make"):
            return batch._make(map(self.move, batch))
        return batch


def _keep_freed_memory() -> None:
    """glibc unmaps each large tensor when it is freed, so every step would fault it in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
