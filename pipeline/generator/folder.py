"""Saving and loading a generator of either family."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..modeling.backbone import Backbone
from ..modeling.folder import read_folder, write_folder
from .attributes import AttributeTable
from .inputs import InputBuilder
from .recurrent import RecurrentGenerator
from .settings import Architecture, Lengths
from .transformer import TransformerGenerator

Generator = TransformerGenerator | RecurrentGenerator


def save_generator(generator: Generator, folder: Path) -> None:
    inputs = generator.inputs
    description: dict[str, Any] = {
        "architecture": asdict(generator.architecture),
        "lengths": asdict(inputs.lengths),
        "attribute_values": inputs.attributes.values,
    }
    if isinstance(generator, RecurrentGenerator):
        write_folder(folder, "generator", inputs.codec, generator, description)
    else:
        description["memory"] = generator.memory
        write_folder(folder, "generator", inputs.codec, generator.added, description)
        generator.backbone.model.save_pretrained(folder)


def load_generator(folder: Path) -> Generator:
    codec, weights, description = read_folder(folder, "generator")
    architecture = Architecture(**description["architecture"])
    attributes = AttributeTable(description["attribute_values"])
    inputs = InputBuilder(codec, Lengths(**description["lengths"]), attributes)
    if architecture.kind == "recurrent":
        recurrent = RecurrentGenerator(weights["embedding.weight"], architecture, inputs)
        recurrent.load_state_dict(weights)
        return recurrent.eval()
    backbone = Backbone.read(folder, "generator", codec)
    generator = TransformerGenerator(backbone, architecture, inputs, description["memory"])
    generator.added.load_state_dict(weights)
    return generator.eval()
