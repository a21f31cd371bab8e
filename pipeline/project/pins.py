"""Pinning backbones that `params.yaml` names without a commit."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..engine.modeling.digest import folder_digest
from ..engine.modeling.settings import SCRATCH
from ..errors import InputError
from .systems import CLASSIFIERS


def pin_backbones(params: Any) -> None:
    for backbone in _backbones(params):
        if backbone["name"] != SCRATCH and not backbone.get("commit"):
            backbone["commit"] = _present_commit(backbone["name"])


def _backbones(params: Any) -> Iterator[Any]:
    yield params["generator"]["backbone"]
    for name in params["run"]["systems"]:
        if backbone := params["systems"][name]["model"].get("backbone"):
            yield backbone
    for name in CLASSIFIERS:
        if classifier := params["classifiers"][name]:
            yield classifier["backbone"]


def _present_commit(name: str) -> str:
    if Path(name).is_dir():
        return folder_digest(Path(name))
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        return str(get_hf_file_metadata(hf_hub_url(name, "config.json")).commit_hash)
    except Exception as error:  # the hub's errors and its HTTP client's share no base
        raise InputError(f"{name} is no folder, and the hub does not give it: {error}") from None
