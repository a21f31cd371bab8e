"""What stands for a hub commit when a backbone is a folder, so that the params change with it."""

from hashlib import file_digest, sha256
from pathlib import Path


def folder_digest(folder: Path) -> str:
    digest = sha256()
    for path in sorted(folder.glob("[!.]*")):
        if path.is_file():
            with path.open("rb") as file:
                digest.update(path.name.encode() + file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]
