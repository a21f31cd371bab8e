"""The ids of the replies that a classifier drew from each split, kept in its model folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import require_format
from ..json_files import read_json, write_rounded_json

FORMAT_VERSION = 1
SAMPLED = "sampled.json"


def write_sampled(path: Path, ids: Mapping[str, Sequence[str]]) -> None:
    replies = {split: sorted(own) for split, own in ids.items()}
    write_rounded_json(path, {"format": FORMAT_VERSION, "replies": replies})


def read_sampled(path: Path) -> dict[str, list[str]]:
    stored = read_json(path)
    require_format(f"{path}: a sample", stored.get("format"), FORMAT_VERSION)
    return stored["replies"]
