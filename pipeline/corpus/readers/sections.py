"""Which split a name stands for, be it a file's, a sheet's or that of a section of JSON."""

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


def split_named(name: str) -> str | None:
    return _SPLITS.get(name.strip().lower())


def choose_sections(path: Path, names: Collection[str], split: str | None) -> list[str]:
    """Those to read from a file that is given as `split`; all of them for None."""
    held_out = [name for name in names if split_named(name) not in (None, "train")]
    if split is None:
        return list(names)
    for wanted in (split, *_STAND_INS.get(split, ())):
        if own := [name for name in names if split_named(name) == wanted]:
            return own
    rest = [name for name in names if name not in held_out]
    if split != "train" and (len(names) == 1 or not any(map(split_named, names))):
        return list(names)
    if split == "train" and rest:
        return rest
    raise InputError(f"{path} has no {split} section, only {', '.join(names)}")
