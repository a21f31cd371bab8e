"""AdamW for everything, or Muon for the hidden matrices and AdamW for the rest."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from ..modeling.devices import Worker
from .settings import TrainingSettings

_FEWEST_MUON_ROWS = 16  # a head with a row for each class is no hidden matrix


def build_optimizers(model: nn.Module, settings: TrainingSettings) -> list[torch.optim.Optimizer]:
    tables = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
    hidden, decayed, others = [], [], []
    for parameter in (each for each in model.parameters() if each.requires_grad):
        if parameter.ndim < 2:
            others.append(parameter)
        elif (
            settings.optimizer == "muon"
            and parameter not in tables
            and min(parameter.shape) >= _FEWEST_MUON_ROWS
        ):
            hidden.append(parameter)
        else:
            decayed.append(parameter)
    decay = settings.weight_decay
    groups: list[dict[str, Any]] = [{"params": decayed}, {"params": others, "weight_decay": 0.0}]
    if not hidden:
        return [torch.optim.AdamW(groups, weight_decay=decay, fused=True)]
    return [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True),
        torch.optim.Muon(hidden, weight_decay=decay, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
    ]


def step_optimizers(
    optimizers: Sequence[torch.optim.Optimizer], rate: float, worker: Worker
) -> None:
    lacks_bfloat16 = worker.device.type == "cpu" and not torch.cpu._is_avx512_bf16_supported()
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = rate
        is_slow = lacks_bfloat16 and isinstance(optimizer, torch.optim.Muon)
        with _ProductsInFloat32() if is_slow else nullcontext():
            optimizer.step()
        optimizer.zero_grad()


class _ProductsInFloat32(TorchFunctionMode):
    """Muon multiplies in bfloat16, which torch emulates very slowly on a CPU that lacks it.

    This is the same arithmetic: sums in float32, rounded at the end.
    """

    def __torch_function__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function in (torch.Tensor.matmul, torch.addmm):
            return function(*(each.float() for each in args), **(kwargs or {})).to(args[0].dtype)
        return function(*args, **(kwargs or {}))
