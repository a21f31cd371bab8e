"""Training and cross-validation, the same for all three classifiers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch

from ..engine.modeling.backbone import Backbone
from ..engine.modeling.devices import Worker
from ..engine.training.curves import Curve
from ..engine.training.loop import Run, train
from ..engine.training.store import stored
from ..errors import InputError
from ..sampling import chunks, lottery_number
from .settings import ClassifierLengths, ClassifierSettings

_ENCODED_AT_ONCE = 2048


@dataclass(frozen=True)
class Task:
    """What one classifier learns from. Items are questions, pairs or stretches of dialogue."""

    start: Callable[[Backbone, ClassifierLengths], Any]  # the untrained model
    example: type  # what `encode` makes of an item
    train: Sequence[Any]
    dev: Sequence[Any]
    encode: Callable[[Any, Sequence[Any]], Sequence[Any]]
    accuracy: Callable[[Any, Sequence[Any], Worker], float]
    family: Callable[[Any], str]  # items of one family never part between folds
    texts: Callable[[], Iterable[str]]  # for the tokenizer of a model from scratch
    sampled: Mapping[str, Sequence[str]] | None = None  # the corpus's reply ids, by split


def fit(task: Task, settings: ClassifierSettings, run: Run) -> tuple[Any, Curve]:
    torch.manual_seed(run.seed)
    backbone = Backbone.start(settings.backbone, "classifier", task.texts)
    classifier = task.start(backbone, settings.lengths)

    def encoded(items: Sequence[Any]) -> Iterator[Any]:
        for part in chunks(items, _ENCODED_AT_ONCE):
            yield from task.encode(classifier, part)

    train_examples, dev_examples = (
        stored(run.folder / name, task.example, encoded(items), run.worker)
        for name, items in (("train", task.train), ("dev", task.dev))
    )
    return classifier, train(classifier, train_examples, dev_examples, run)


def cross_validate(task: Task, settings: ClassifierSettings, run: Run) -> list[float]:
    """The accuracy on each fold of the training items, of a model trained on the other folds."""
    families = sorted(
        set(map(task.family, task.train)), key=lambda name: lottery_number(name, "folds")
    )
    if len(families) < settings.folds:
        raise InputError(f"{run.name}: too few training examples for {settings.folds} folds")
    accuracies = []
    for fold in range(settings.folds):
        held_out = set(families[fold :: settings.folds])
        others = [item for item in task.train if task.family(item) not in held_out]
        own = [item for item in task.train if task.family(item) in held_out]
        fold_run = replace(run, name=f"{run.name} fold {fold + 1}", folder=run.folder / str(fold))
        fold_run.folder.mkdir(exist_ok=True)
        classifier, _ = fit(replace(task, train=others), settings, fold_run)
        accuracies.append(task.accuracy(classifier, own, run.worker))
    return accuracies


def share_right(log_probs: torch.Tensor, labels: Sequence[int]) -> float:
    return (log_probs.argmax(1) == torch.tensor(labels)).double().mean().item()
