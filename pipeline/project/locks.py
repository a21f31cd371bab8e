"""What DVC's locks record of each stage, and the hashes that they know files by."""

import json
from collections.abc import Mapping
from contextlib import suppress
from hashlib import file_digest, md5
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from ..dotted import differences
from ..errors import InputError
from .leftovers import generators_of
from .params import look_up, read_yaml

Entry = Mapping[str, Any]  # of one stage: its cmd, deps, params and outs


def is_in_run(stage: str, params: Any) -> bool:
    """DVC never prunes a lock, so it may have stages of systems that have left."""
    return stage.partition("@")[2] in {"", *params["run"]["systems"], *generators_of(params)}


def drop_stages(path: Path, names: list[str]) -> None:
    if names:
        lock = read_yaml(path, keep_comments=True)  # slower, but it keeps DVC's layout
        for name in names:
            del lock["stages"][name]
        YAML().dump(lock, path)


def changed_keys(recorded: Mapping[str, Any], content: Any) -> list[str]:
    """The settings in a file of params that differ from a stage's record of it."""
    present = {}
    for key in recorded:
        with suppress(InputError):
            present[key] = look_up(content, key)
    return differences(recorded, present)


def md5_of(path: Path) -> str:
    """Of a file or a folder, as DVC hashes it."""
    if path.is_dir():
        files = (own for own in path.rglob("*") if own.is_file() and "__pycache__" not in own.parts)
        names = sorted(own.relative_to(path).as_posix() for own in files)
        listing = [{"md5": md5_of(path / name), "relpath": name} for name in names]
        return md5(json.dumps(listing).encode()).hexdigest() + ".dir"
    with path.open("rb") as file:
        return file_digest(file, "md5").hexdigest()
