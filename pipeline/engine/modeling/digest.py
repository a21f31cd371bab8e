"""What stands for a hub commit when a backbone is a folder, so that the params change with it."""

from hashlib import sha256
from pathlib import Path

from ...files import sha256_of


def folder_digest(folder: Path) -> str:
    digest = sha256()
    for path in sorted(folder.glob("[!.]*")):
        if path.is_file():
            digest.update(path.name.encode() + bytes.fromhex(sha256_of(path)))
    return digest.hexdigest()[:40]
