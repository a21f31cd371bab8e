"""A corpus in several files, named as the hub names them. A path with a `*` stands for them all."""

import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..errors import InputError
from .sources import describe

_SHARD = re.compile(r"(?P<stem>.+)-[0-9]+-of-(?P<total>[0-9]+)(-[0-9a-f]+)?(?P<suffix>\..+)?")


def whole_of(path: Path) -> Path:
    """`train-*.parquet` for `train-00000-of-00002.parquet`, and any other file itself."""
    shard = _SHARD.fullmatch(path.name)
    if not shard or int(shard["total"]) == 1:
        return path
    return path.with_name(f"{shard['stem']}-*{shard['suffix'] or ''}")


def whole_of_all(files: Sequence[Path]) -> Path:
    """What stands for the files of a folder that holds nothing else, whatever their names."""
    if len(files) == 1:
        return files[0]
    wholes = set(map(whole_of, files))
    return wholes.pop() if len(wholes) == 1 else files[0].with_name("*")


def stem_of(path: Path) -> str:
    """The name without suffixes and a shard's numbers."""
    shard = _SHARD.fullmatch(path.name)
    return shard["stem"] if shard else path.name.partition(".")[0]


def shards_of(path: Path) -> list[Path]:
    """The files that a path stands for, in order. If there is none, the path itself."""
    return (sorted(path.parent.glob(path.name)) if "*" in path.name else []) or [path]


def describe_all(path: Path) -> dict[str, Any]:
    """As `describe`. The checksum of several shards is that of their checksums."""
    if (shards := shards_of(path)) == [path]:
        return describe(path)
    parts: list[Any] = list(map(describe, shards))
    digest = sha256("".join(part["sha256"] for part in parts).encode()).hexdigest()
    size = sum(part["bytes"] for part in parts)
    return {"name": path.name, "bytes": size, "sha256": digest, "shards": parts}


def require_all(shards: Sequence[Path]) -> None:
    for path in shards:
        if (shard := _SHARD.fullmatch(path.name)) and int(shard["total"]) != len(shards):
            raise InputError(
                f"{path} is one of {int(shard['total'])} shards, but the folder has {len(shards)}"
            )
