"""Model folders: a transformers checkpoint, its tokenizer, and what we add to both."""

import json
from pathlib import Path
from typing import Any, Literal

from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import nn

from ..errors import InputError
from .codec import Codec

Content = Literal["generator", "classifier", "matcher"]

FORMAT_VERSION = 1
_DESCRIPTION, _TOKENIZER, _ADDED_WEIGHTS = "bipersona.json", "tokenizer.json", "added.safetensors"


def holds_model(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


def content_of(folder: Path) -> Content:
    return _description(folder)["kind"]


def write_folder(
    folder: Path, kind: Content, codec: Codec, added: nn.Module, description: dict[str, Any]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    codec.tokenizer.save(str(folder / _TOKENIZER))
    save_file(added.state_dict(), folder / _ADDED_WEIGHTS)
    text = json.dumps({"format": FORMAT_VERSION, "kind": kind, **description}, indent=2)
    (folder / _DESCRIPTION).write_text(text + "\n")


def read_folder(folder: Path, kind: Content) -> tuple[Codec, dict[str, Any], dict[str, Any]]:
    """The tokenizer, the added weights and the description."""
    description = _description(folder)
    if (description["kind"], description["format"]) != (kind, FORMAT_VERSION):
        raise InputError(
            f"{folder} holds a {description['kind']} of format {description['format']}, "
            f"where a {kind} of format {FORMAT_VERSION} is needed"
        )
    codec = Codec(Tokenizer.from_file(str(folder / _TOKENIZER)))
    return codec, load_file(folder / _ADDED_WEIGHTS), description


def _description(folder: Path) -> dict[str, Any]:
    if not holds_model(folder):
        raise InputError(f"{folder} is not a model folder: it has no {_DESCRIPTION}")
    return json.loads((folder / _DESCRIPTION).read_bytes())
