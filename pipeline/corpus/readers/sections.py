"""Which split a name stands for, be it a file's, a sheet's or that of a section of JSON."""

import re
from collections.abc import Collection
from pathlib import Path

from ...errors import InputError

_SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["dev", "valid", "validation", "val", "eval"], "dev"),
    **dict.fromkeys(["test", "testing"], "test"),
    "test_biased": "test_biased",
}
_STAND_INS = {"test": ("dev",), "test_biased": ("test", "dev")}  # ConvAI2 is scored on `valid`
_FILLER = re.compile(r"[ _-]?(data|set|dataset|split)$")
_MARKS = {split: f"mark of the {split} split" for split in ("dev", "test", "test_biased")}


def split_named(name: str) -> str | None:
    return _SPLITS.get(_FILLER.sub("", name.strip().lower()))


def held_out_mark(name: str, value: object) -> str | None:
    """The kind under which a key or a cell is counted if it says, say, `split: test`."""
    return _MARKS.get(split_named(str(value)) or "") if name.lower() == "split" else None


def refuse_marks(path: Path, ignored: Collection[str]) -> None:
    """For a file that would be trained on, once its records have been read."""
    if marked := [split for split, kind in _MARKS.items() if kind in ignored]:
        raise InputError(
            f"{path} has records whose `split` says {' or '.join(marked)}, which would be trained "
            "on. Give each split a file of its own, named train, dev or test, in one folder; "
            "or remove `split`, and the filter draws its own"
        )


def choose_sections(path: Path, names: Collection[str], split: str | None) -> list[str]:
    """Those to read from a file that is given as `split`; all of them for None."""
    words = re.findall("[a-z]+", " ".join(names).lower())
    roleless = [name for name in names if not split_named(name)]
    if roleless and len(names) > 1 and any(map(split_named, words)):
        raise InputError(
            f"{path}: the section {roleless[0]!r} has no role. "
            "Remove it, or name it train, dev, test or test_biased"
        )
    if split is None:
        return list(names)
    for wanted in (split, *_STAND_INS.get(split, ())):
        if own := [name for name in names if split_named(name) == wanted]:
            return own
    if roleless or (split != "train" and len(names) == 1):
        return list(names)
    raise InputError(f"{path} has no {split} section, only {', '.join(names)}")
