"""One optimiser step, with the same result however it is split over passes and processes."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from ..compute import ComputeSettings
from ..modeling.devices import Worker
from ..modeling.products import hold_in_precision
from .optimizers import build_optimizers, step_optimizers
from .settings import TrainingSettings

# From a step's examples to the batches of its passes. Loader processes get a copy, so it must not
# hold the model.
Packer = Callable[[Sequence[Any], ComputeSettings], Iterable[Any]]
Losses = tuple[Tensor, dict[str, Tensor]]  # the objective, and its named terms


class Batches(torch.utils.data.Dataset[list[Any]]):
    """For each step, this worker's packed batches."""

    def __init__(
        self,
        examples: Sequence[Any],
        steps: Sequence[Sequence[int]],
        packer: Packer,
        compute: ComputeSettings,
        worker: Worker,
    ) -> None:
        self._examples, self._steps, self._packer = examples, steps, packer
        self._compute, self._worker = compute, worker

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: int) -> list[Any]:
        if own := [self._examples[index] for index in self._worker.share(self._steps[step])]:
            return list(map(self._worker.for_moving, self._packer(own, self._compute)))
        # Every worker must take part in a short last step, if only with a batch that counts for 0.
        filler = next(iter(self._packer([self._examples[0]], self._compute)))
        return [filler._replace(counts=(0,) * len(filler.counts))]


class _Objective(nn.Module):
    """DDP sums the gradients of `forward` alone."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: Any, totals: Sequence[int]) -> Losses:
        return self.model.losses(batch, totals)


class Stepper:
    """Trains any module with `losses(batch, totals)`.

    A batch has `counts`, which summed over a step's batches are the `totals`. `losses` gives the
    objective and its named terms, the first being "loss", each already divided by its total.
    """

    def __init__(self, model: Any, settings: TrainingSettings, worker: Worker) -> None:
        self.model, self.settings, self.worker = model.to(worker.device), settings, worker
        if worker.device.type == "cpu":
            # Or threads would add up the gradient of `tensor[indices]` in any order.
            torch.use_deterministic_algorithms(True)
            torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = settings.dropout
        with worker.autocast(settings.precision):
            hold_in_precision(each for each in model.parameters() if not each.requires_grad)
        self.optimizers = build_optimizers(model, settings)
        self._losses, self._unsummed = model.losses, nullcontext
        if worker.count > 1 and any(each.requires_grad for each in model.parameters()):
            shared = DistributedDataParallel(_Objective(model), find_unused_parameters=True)
            self._losses, self._unsummed = shared, shared.no_sync  # type: ignore[assignment]

    def step(self, batches: Sequence[Any], rate: float) -> dict[str, Tensor]:
        """This worker's part of each loss term. They stay on the device, so nothing waits."""
        self.model.train()
        totals, sums = self._totals(batches), dict[str, Tensor]()
        for batch in batches:
            with nullcontext() if batch is batches[-1] else self._unsummed():
                objective = self._pass(self._losses, batch, totals, sums)
                (objective * self.worker.count).backward()  # DDP takes the mean over workers
        nn.utils.clip_grad_norm_(self.model.parameters(), self.settings.clip_norm)
        step_optimizers(self.optimizers, rate, self.worker)
        return sums

    @torch.no_grad()
    def measure(self, batches: Sequence[Any]) -> dict[str, Tensor]:
        self.model.eval()
        totals, sums = self._totals(batches), dict[str, Tensor]()
        for batch in batches:
            self._pass(self.model.losses, batch, totals, sums)
        return sums

    def _totals(self, batches: Sequence[Any]) -> list[int]:
        return self.worker.sum_(torch.tensor([batch.counts for batch in batches]).sum(0)).tolist()

    def _pass(
        self, losses: Callable[..., Losses], batch: Any, totals: list[int], sums: dict[str, Tensor]
    ) -> Tensor:
        with self.worker.autocast(self.settings.precision):
            objective, terms = losses(self.worker.move(batch), totals)
        if not any(batch.counts):
            return objective * 0
        add_terms(sums, terms)
        return objective


def add_terms(sums: dict[str, Tensor], terms: dict[str, Tensor]) -> None:
    for name, value in terms.items():
        sums[name] = sums.get(name, 0) + value.detach()
