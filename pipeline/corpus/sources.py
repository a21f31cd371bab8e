"""Where an input file comes from: a local data folder, or its official download."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

from ..errors import InputError
from ..files import sha256_of, written_whole

SYNTHETIC = "synthetic, written by this project"  # the licence and credit of the demo's files


@dataclass(frozen=True)
class Source:
    path: str  # where the file lies inside a local data folder
    url: str = ""  # the official download
    sha256: str = ""  # of the download, which may be an archive
    member: str = ""  # the file inside that archive; leading folders may be left out
    obtain: str = ""  # how to get a file that has no `url`
    licence: str = ""  # for the data card
    credit: str = ""  # likewise: who made the data

    def __post_init__(self) -> None:
        if not self.path:
            raise ValueError("path must not be empty")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise ValueError(f"url must start with http:// or https://, not {self.url!r}")
        if self.url and not re.fullmatch("[0-9a-fA-F]{64}", self.sha256):
            raise ValueError(f"sha256 must be the 64 hex digits of the download {self.url}")


def fetch_official(source: Source, target: Path, cache: Path) -> None:
    """Writes the file to `target`, whole or not at all. Downloads stay in `cache` for reuse."""
    from .download import copy_member, download  # reading settings must not load an HTTP client

    if not source.url:
        raise InputError(f"{source.path} has no official download: put it in a local data folder")
    downloaded = cache / f"{source.sha256[:12]}-{PurePosixPath(urlsplit(source.url).path).name}"
    try:
        download(source.url, source.sha256, downloaded)
    except InputError as error:
        wanted = f"its {source.member}" if source.member else "it"
        raise InputError(
            f"{error}. Get the file another way and save it as {downloaded}, "
            f"or put {wanted} at {source.path} in a local data folder."
        ) from None

    target.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(target) as partial:
        if source.member:
            with partial.open("wb") as file:
                copy_member(downloaded, source.member, file)
        else:
            shutil.copyfile(downloaded, partial)


def is_synthetic(source: Mapping[str, Any]) -> bool:
    """Of a source in a data card. A card without the flag has only the licence to go by."""
    return bool(source.get("synthetic", source["licence"] == SYNTHETIC))


def describe(path: Path) -> dict[str, str | int]:
    """What identifies an input file on any machine."""
    return {"name": path.name, "bytes": path.stat().st_size, "sha256": sha256_of(path)}
