"""The state of an unfinished run, and its best weights so far. Neither holds what is frozen."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from ...files import written_whole


@dataclass
class Progress:
    step: int = 0
    best_step: int = 0
    best_loss: float = float("inf")
    curve: list[dict[str, float | str]] = field(default_factory=list)


class Checkpoints:
    def __init__(
        self, folder: Path, model: nn.Module, optimizers: Sequence[torch.optim.Optimizer]
    ) -> None:
        self._folder, self._optimizers = folder, optimizers
        self._parameters = {n: each for n, each in model.named_parameters() if each.requires_grad}
        self._kept_before: set[Path] = set()

    def save(self, progress: Progress) -> None:
        """Keep this checkpoint and the one before, in case this one is later found damaged."""
        tensors: dict[str, Tensor] = dict(self._parameters)
        for number, optimizer in enumerate(self._optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"{number}/{index}/{key}": value for key, value in state.items()}
        path = self._folder / f"state-{progress.step:09}.safetensors"
        _write(path, tensors, {"progress": json.dumps(asdict(progress))})
        kept = {path, self._best(progress.best_step)}
        for other in set(self._folder.glob("*.safetensors")) - kept - self._kept_before:
            other.unlink()
        self._kept_before = kept

    def resume(self) -> Progress:
        """From the latest whole checkpoint, or from the start."""
        for path in sorted(self._folder.glob("state-*.safetensors"), reverse=True):
            try:
                with safe_open(path, "pt") as file:  # it checks the file's length
                    progress = Progress(**json.loads(file.metadata()["progress"]))
                if progress.best_step:
                    safe_open(self._best(progress.best_step), "pt")
            except (SafetensorError, FileNotFoundError):
                print(f"{path} is damaged; going back to the checkpoint before", file=sys.stderr)
                continue
            self._load_weights(path)
            self._load_optimizers(path)
            self._kept_before = {path, self._best(progress.best_step)}
            print(f"Resuming from step {progress.step}", file=sys.stderr)
            return progress
        return Progress()

    def keep_as_best(self, step: int) -> None:
        # Named by step: the last saved progress may still point at the best before this one.
        _write(self._best(step), dict(self._parameters), {})

    def restore_best(self, step: int) -> None:
        self._load_weights(self._best(step))

    def _best(self, step: int) -> Path:
        return self._folder / f"best-{step}.safetensors"

    def _load_optimizers(self, path: Path) -> None:
        saved = [optimizer.state_dict() for optimizer in self._optimizers]
        with safe_open(path, "pt") as file:
            for name in set(file.keys()) - set(self._parameters):
                number, index, key = name.split("/")
                state = saved[int(number)]["state"].setdefault(int(index), {})
                state[key] = file.get_tensor(name).clone()
        for optimizer, own in zip(self._optimizers, saved, strict=True):
            optimizer.load_state_dict(own)

    @torch.no_grad()
    def _load_weights(self, path: Path) -> None:
        with safe_open(path, "pt") as file:
            for name, parameter in self._parameters.items():
                parameter.copy_(file.get_tensor(name))


def _write(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str]) -> None:
    with written_whole(path) as partial:
        save_file(tensors, partial, metadata)
