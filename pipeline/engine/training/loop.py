"""The training loop: epochs, the loss curve, the best weights by dev, and resuming."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader

from ...errors import InputError
from ...sampling import chunks
from ..compute import ComputeSettings
from ..modeling.devices import Worker
from ..progress import progress_bar
from .checkpoints import Checkpoints
from .curves import Curve
from .settings import TrainingSettings
from .stepping import Batches, Stepper, add_terms

_CURVE_POINTS = 40
_MOST_STEPS_UNLOGGED = 200  # checkpoints and the test for NaN come at logged steps
_PACKING_PROCESSES = 4  # keep a GPU fed; on a CPU they would take its cores


@dataclass(frozen=True)
class Run:
    name: str
    settings: TrainingSettings
    seed: int
    folder: Path  # for checkpoints; a run resumes from whatever is there
    worker: Worker
    compute: ComputeSettings = field(default_factory=ComputeSettings)


def train(model: Any, examples: Sequence[Any], dev_examples: Sequence[Any], run: Run) -> Curve:
    """Train a model with `losses` and a `packer`, and leave it at its lowest dev loss."""
    settings, worker = run.settings, run.worker
    stepper = Stepper(model, settings, worker)
    checkpoints = Checkpoints(run.folder, model, stepper.optimizers)
    progress = checkpoints.resume()
    steps = _shuffled_steps(len(examples), settings, run.seed)
    evaluated = _spread(settings.evaluations, len(steps))
    logged = _spread(max(_CURVE_POINTS, len(steps) // _MOST_STEPS_UNLOGGED), len(steps)) | evaluated

    dev_batches = _dev_batches(model, dev_examples, run)
    remaining = Batches(examples, steps[progress.step :], model.packer, run.compute, worker)
    counts = {"initial": progress.step, "total": len(steps), "unit": "step"}
    bar = progress_bar(feed(remaining, worker), run.name, worker, **counts)
    sums: dict[str, Tensor] = {}
    saved_at = time.monotonic()
    for step, batches in enumerate(bar, progress.step + 1):
        if settings.dropout:
            torch.manual_seed(hash((run.seed, step, worker.rank)))  # the same after a resume
        add_terms(sums, stepper.step(batches, settings.rate(step, len(steps))))
        if step not in logged:
            continue
        means = _means(sums, step - progress.step, step, run)
        sums, progress.step = {}, step
        progress.curve.append({"step": step, "split": "train", **means})
        bar.set_postfix(loss=means["loss"])
        if step in evaluated:
            means = _means(stepper.measure(dev_batches), 1, step, run)
            progress.curve.append({"step": step, "split": "dev", **means})
            if means["loss"] < progress.best_loss:
                progress.best_step, progress.best_loss = step, means["loss"]
                if worker.leads:
                    checkpoints.keep_as_best(step)
        if worker.leads and time.monotonic() - saved_at >= run.compute.checkpoint_seconds:
            checkpoints.save(progress)
            saved_at = time.monotonic()
    worker.wait_for_all()
    checkpoints.restore_best(progress.best_step)
    model.eval()
    return progress.curve


def curve_without_training(model: Any, dev_examples: Sequence[Any], run: Run) -> Curve:
    """One point: the dev loss of the model as it is."""
    sums = Stepper(model, run.settings, run.worker).measure(_dev_batches(model, dev_examples, run))
    return [{"step": 0, "split": "dev", **_means(sums, 1, 0, run)}]


def _dev_batches(model: Any, examples: Sequence[Any], run: Run) -> list[Any]:
    steps = list(chunks(range(len(examples)), run.settings.batch_size * run.worker.count))
    dev = Batches(examples, steps, model.packer, run.compute, run.worker)
    return [batch for step in range(len(dev)) for batch in dev[step]]


def feed(batches: Batches, worker: Worker) -> DataLoader[list[Any]]:
    on_gpu = worker.device.type == "cuda"
    return DataLoader(
        batches,
        batch_size=None,
        collate_fn=list,
        num_workers=_PACKING_PROCESSES if on_gpu else 0,
        pin_memory=on_gpu,
    )


def _shuffled_steps(count: int, settings: TrainingSettings, seed: int) -> list[Any]:
    random, size = np.random.default_rng(seed), settings.batch_size
    orders = (random.permutation(count).astype(np.int32) for _ in range(settings.epochs))
    return [order[at : at + size] for order in orders for at in range(0, count, size)]


def _spread(count: int, steps: int) -> set[int]:
    return {math.ceil(steps * (point + 1) / count) for point in range(count)}


def _means(sums: dict[str, Tensor], steps: int, step: int, run: Run) -> dict[str, float]:
    means: dict[str, float] = {}
    for part in run.worker.gather({name: value.item() / steps for name, value in sums.items()}):
        for name, value in part.items():
            means[name] = means.get(name, 0) + value
    if not all(map(math.isfinite, means.values())):
        raise InputError(
            f"{run.name}: the loss is not finite by step {step}; try a lower learning_rate"
        )
    return means
