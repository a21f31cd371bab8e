"""One optimiser step, with the same result however it is split over passes and processes."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ..modeling.devices import Worker
from .optimizers import build_optimizers
from .settings import TrainingSettings

_COUNTS = 3  # the most denominators that a model's losses have


class Batches(torch.utils.data.Dataset[list[Any]]):
    """For each step, this worker's packed batches."""

    def __init__(
        self,
        examples: Sequence[Any],
        steps: Sequence[Sequence[int]],
        pack: Callable[[Sequence[Any]], Any],
        micro_batch_size: int,
        worker: Worker,
    ) -> None:
        self._examples, self._steps, self._pack = examples, steps, pack
        self._size, self._worker = micro_batch_size, worker

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, step: int) -> list[Any]:
        own = [self._examples[index] for index in self._worker.share(self._steps[step])]
        return [self._pack(own[at : at + self._size]) for at in range(0, len(own), self._size)]


class Stepper:
    """Trains any module with `pack(examples)` and `losses(batch, totals)`.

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
        self.parameters: list[Tensor] = list(model.parameters())
        self.optimizers = build_optimizers(model, settings)

    def step(self, batches: Sequence[Any], rate: float) -> dict[str, Tensor]:
        """This worker's part of each loss term. They stay on the device, so nothing waits."""
        self.model.train()
        terms = self._passes(batches, self._totals(batches))
        if self.worker.count > 1:
            self._sum_gradients()
        nn.utils.clip_grad_norm_(self.parameters, self.settings.clip_norm)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        return terms

    @torch.no_grad()
    def measure(self, batches: Sequence[Any]) -> dict[str, Tensor]:
        self.model.eval()
        return self._passes(batches, self._totals(batches))

    def _totals(self, batches: Sequence[Any]) -> list[int]:
        totals = torch.zeros(_COUNTS, dtype=torch.long)
        for batch in batches:
            totals[: len(batch.counts)] += torch.tensor(batch.counts)
        return self.worker.sum_(totals).tolist()

    def _passes(self, batches: Iterable[Any], totals: list[int]) -> dict[str, Tensor]:
        sums: dict[str, Tensor] = {}
        for batch in batches:
            with self.worker.autocast(self.settings.precision):
                objective, terms = self.model.losses(self.worker.move(batch), totals)
            if objective.requires_grad:
                objective.backward()
            add_terms(sums, terms)
        return sums

    def _sum_gradients(self) -> None:
        # A worker with no example in a short last step has no gradients.
        parts = [torch.zeros_like(p) if p.grad is None else p.grad for p in self.parameters]
        summed = self.worker.sum_(torch.cat([part.flatten() for part in parts]))
        sizes = [parameter.numel() for parameter in self.parameters]
        for parameter, gradient in zip(self.parameters, summed.split(sizes), strict=True):
            parameter.grad = gradient.view_as(parameter)


def add_terms(sums: dict[str, Tensor], terms: dict[str, Tensor]) -> None:
    for name, value in terms.items():
        sums[name] = sums.get(name, 0) + value.detach()
