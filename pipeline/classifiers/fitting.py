"""What training the three classifiers has in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import torch

from ..modeling.backbone import Backbone
from ..training.curves import Curve
from ..training.loop import Run, train
from ..training.store import stored
from .inputs import Example
from .model import Classifier
from .settings import ClassifierSettings

Item = TypeVar("Item")

_ENCODED_AT_ONCE = 2048


class Fitted(NamedTuple):
    classifier: Classifier
    curve: Curve
    figures: dict[str, Any]  # on the test


def start_classifier(
    settings: ClassifierSettings,
    classes: int,
    texts: Callable[[], Iterable[str]],
    seed: int,
    ranks: bool = False,
) -> Classifier:
    torch.manual_seed(seed)
    backbone = Backbone.start(settings.backbone, "classifier", texts)
    return Classifier(backbone, classes, settings.lengths, ranks)


def fit(
    classifier: Classifier,
    encode: Callable[[Sequence[Item]], list[Example]],
    train_items: Sequence[Item],
    dev_items: Sequence[Item],
    run: Run,
) -> Curve:
    def encoded(items: Sequence[Item]) -> Iterator[Example]:
        for at in range(0, len(items), _ENCODED_AT_ONCE):
            yield from encode(items[at : at + _ENCODED_AT_ONCE])

    train_examples = stored(run.folder / "train", Example, encoded(train_items), run.worker)
    dev_examples = stored(run.folder / "dev", Example, encoded(dev_items), run.worker)
    return train(classifier, train_examples, dev_examples, run)


def accuracy(log_probs: torch.Tensor, labels: Sequence[int]) -> float:
    return (log_probs.argmax(1) == torch.tensor(labels)).double().mean().item()
