"""Checksum-verified downloads, and single files out of archives."""

import shutil
import sys
import tarfile
import zipfile
from pathlib import Path
from typing import BinaryIO

import pooch
import requests

from ..errors import InputError


def download(url: str, sha256: str, target: Path) -> None:
    """Leaves the verified file at `target`, with no request if it is already there."""
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=1 << 20)
    try:
        pooch.retrieve(url, f"sha256:{sha256}", target.name, target.parent, downloader=downloader)
    except requests.RequestException as error:
        if (response := error.response) is not None:
            raise InputError(f"{url} answered {response.status_code} {response.reason}") from None
        raise InputError(f"{url} could not be reached, or the connection broke") from None
    except ValueError:
        raise InputError(f"{url} gave a file with the wrong checksum, not {sha256}") from None


def copy_member(archive: Path, member: str, target: BinaryIO) -> None:
    """Copies the file whose path ends with `member`. No name from the archive reaches the disk."""

    def is_wanted(name: str) -> bool:
        return f"/{name}".endswith(f"/{member}")

    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for entry in tar:
                if entry.isfile() and is_wanted(entry.name) and (file := tar.extractfile(entry)):
                    return shutil.copyfileobj(file, target)
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for name in filter(is_wanted, zipped.namelist()):
                with zipped.open(name) as file:
                    return shutil.copyfileobj(file, target)
    else:
        raise InputError(f"{archive.name} is not a tar or zip archive, so it has no {member}")
    raise InputError(f"{archive.name} holds no file named {member}")
