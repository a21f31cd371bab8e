"""Which settings the user has edited, and copies of those that a preset replaces."""

import shutil
from itertools import count
from pathlib import Path
from typing import Any

from ..dotted import differences, flatten
from ..json_files import read_json, write_json
from .layout import WORK
from .params import PARAMS

_WRITTEN = WORK / "written-params.json"  # what our options, such as --data, put over the preset


def edited_keys(params: Any, preset: Any) -> list[str]:
    return differences(dict(flatten(preset)) | _written(), params)


def record_options(before: Any, after: Any, is_new_preset: bool) -> None:
    values = dict(flatten(after))
    changes = {key: values[key] for key in differences(before, after) if key in values}
    WORK.mkdir(exist_ok=True)
    write_json(_WRITTEN, ({} if is_new_preset else _written()) | changes)


def _written() -> dict[str, Any]:
    return read_json(_WRITTEN) if _WRITTEN.exists() else {}


def back_up_params() -> Path:
    """Never over an earlier copy."""
    names = (f"previous-params{f'-{number}' * (number > 1)}.yaml" for number in count(1))
    path = next(WORK / name for name in names if not (WORK / name).exists())
    WORK.mkdir(exist_ok=True)
    return shutil.copyfile(PARAMS, path)
