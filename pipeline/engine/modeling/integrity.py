"""A damaged model must not answer: its files are held against the hashes in its provenance."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError
from ...files import sha256_of
from ...json_files import read_json

PROVENANCE, TOKENIZER = "provenance.json", "tokenizer.json"
_REMEDY = "copy the folder again, or restore it with `dvc checkout` or `dvc pull`"


def require_intact(folder: Path) -> None:
    if not (folder / PROVENANCE).is_file():
        return
    with reading(folder / PROVENANCE) as path:
        provenance = read_json(path)
        hashes = {**provenance.get("weights", {}), TOKENIZER: provenance.get("tokenizer")}
    for name, stated in hashes.items():
        if stated and not (folder / name).is_file():
            raise InputError(f"{folder / name} is missing; {_REMEDY}")
        if stated and sha256_of(folder / name) != stated:
            raise InputError(
                f"{folder / name} is damaged: its hash is not that in {PROVENANCE}; {_REMEDY}"
            )


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except Exception as error:  # tokenizers raises no narrower one
        raise InputError(f"cannot read {path}: {error}; {_REMEDY}") from None
