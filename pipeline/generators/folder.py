"""Saving and loading a generator of any family."""

from dataclasses import asdict
from pathlib import Path

import msgspec

from ..engine.modeling.folder import description_of
from .families import AnyModelSettings, model_class
from .settings import Lengths
from .trainable import Trainable


def save_generator(model: Trainable, folder: Path) -> None:
    settings = msgspec.to_builtins(model.settings)
    model.save(folder, {"architecture": settings, "lengths": asdict(model.inputs.lengths)})


def load_generator(folder: Path) -> Trainable:
    description = description_of(folder, "generator")
    settings = msgspec.convert(description["architecture"], AnyModelSettings)
    return model_class(settings).load(folder, settings, Lengths(**description["lengths"])).eval()
