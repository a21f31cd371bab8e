"""The state of an unfinished run, and its best weights so far."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn


@dataclass
class Progress:
    step: int = 0
    best_step: int = 0
    best_loss: float = float("inf")
    curve: list[dict[str, float | str]] = field(default_factory=list)


class Checkpoints:
    def __init__(self, folder: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self._folder, self._optimizer = folder, optimizer
        self._parameters = dict(model.named_parameters())
        self._latest = folder / "latest.safetensors"

    def save(self, progress: Progress) -> None:
        tensors: dict[str, Tensor] = dict(self._parameters)
        for index, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{key}": value for key, value in state.items()}
        _write(self._latest, tensors, {"progress": json.dumps(asdict(progress))})
        self._drop_best_except(progress.best_step)

    def resume(self) -> Progress:
        if not self._latest.exists():
            return Progress()
        self._load_weights(self._latest)
        state = self._optimizer.state_dict()
        with safe_open(self._latest, "pt") as file:
            for name in set(file.keys()) - set(self._parameters):
                _, index, key = name.split("/")
                state["state"].setdefault(int(index), {})[key] = file.get_tensor(name).clone()
            self._optimizer.load_state_dict(state)
            return Progress(**json.loads(file.metadata()["progress"]))

    def keep_as_best(self, step: int) -> None:
        # Named by step: the last saved progress may still point at the best before this one.
        _write(self._best(step), dict(self._parameters), {})

    def restore_best(self, step: int) -> None:
        self._load_weights(self._best(step))

    def _best(self, step: int) -> Path:
        return self._folder / f"best-{step}.safetensors"

    def _drop_best_except(self, step: int) -> None:
        for path in set(self._folder.glob("best-*")) - {self._best(step)}:
            path.unlink()

    @torch.no_grad()
    def _load_weights(self, path: Path) -> None:
        with safe_open(path, "pt") as file:
            for name, parameter in self._parameters.items():
                parameter.copy_(file.get_tensor(name))


def _write(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, metadata)
    partial.replace(path)
