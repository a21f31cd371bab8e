"""Model folders: a transformers checkpoint, its tokenizer, and what we add to both."""

from pathlib import Path
from typing import Any, Literal

from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import nn

from ...errors import InputError
from ...json_files import read_json, write_json
from .backbone import Backbone
from .codec import Codec
from .integrity import TOKENIZER, reading, require_intact

Content = Literal["generator", "classifier", "matcher"]

FORMAT_VERSION = 1
_DESCRIPTION, _ADDED_WEIGHTS = "bipersona.json", "added.safetensors"


def holds_model(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


def save_with_backbone(
    folder: Path, kind: Content, backbone: Backbone, added: nn.Module, description: dict[str, Any]
) -> None:
    write_folder(folder, kind, backbone.codec, added, description)
    backbone.model.save_pretrained(folder)


def load_with_backbone(
    folder: Path, kind: Content
) -> tuple[Backbone, dict[str, Any], dict[str, Any]]:
    """The backbone, the added weights and the description."""
    codec, added, description = read_folder(folder, kind)
    backbone = Backbone.read(folder, "generator" if kind == "generator" else "classifier", codec)
    return backbone, added, description


def write_folder(
    folder: Path, kind: Content, codec: Codec, added: nn.Module, description: dict[str, Any]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    codec.tokenizer.save(str(folder / TOKENIZER))
    save_file(added.state_dict(), folder / _ADDED_WEIGHTS)
    tokens = {"opening": codec.opening, "boundary": codec.boundary}
    write_description(folder, kind, tokens | description)


def write_description(folder: Path, kind: Content, description: dict[str, Any]) -> None:
    write_json(folder / _DESCRIPTION, {"format": FORMAT_VERSION, "kind": kind, **description})


def read_folder(folder: Path, kind: Content) -> tuple[Codec, dict[str, Any], dict[str, Any]]:
    """The tokenizer, the added weights and the description."""
    description = description_of(folder, kind)
    require_intact(folder)
    with reading(folder / TOKENIZER) as path:
        codec = Codec(Tokenizer.from_file(str(path)))
    codec.opening = description.get("opening")
    if "boundary" not in description and len(codec.tokenizer.encode("\n", None, False, False)) > 1:
        codec.boundary = next(reversed(codec.frame), None)  # as release 0.2 trained it
    codec.boundary = description.get("boundary", codec.boundary)
    with reading(folder / _ADDED_WEIGHTS) as path:
        return codec, load_file(path), description


def description_of(folder: Path, *kinds: Content) -> dict[str, Any]:
    if not holds_model(folder):
        raise InputError(f"{folder} is not a model folder: it has no {_DESCRIPTION}")
    with reading(folder / _DESCRIPTION) as path:
        description = read_json(path)
    if description["kind"] not in kinds or description["format"] != FORMAT_VERSION:
        raise InputError(
            f"{folder} holds a {description['kind']} of format {description['format']}, "
            f"where a {kinds[0]} of format {FORMAT_VERSION} is needed"
        )
    return description
