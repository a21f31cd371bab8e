"""AdamW for everything, or Muon for the hidden matrices and AdamW for the rest."""

from typing import Any

import torch
from torch import nn

from .settings import TrainingSettings

_FEWEST_MUON_ROWS = 16  # a head with a row for each class is no hidden matrix


def build_optimizers(model: nn.Module, settings: TrainingSettings) -> list[torch.optim.Optimizer]:
    tables = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
    hidden, decayed, others = [], [], []
    for parameter in model.parameters():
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
