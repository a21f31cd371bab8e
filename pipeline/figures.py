"""Small results as JSON files, rounded so that diffs stay short."""

import json
from pathlib import Path
from typing import Any

_DIGITS = 4


def write_figures(path: Path, figures: Any) -> None:
    text = json.dumps(_rounded(figures), indent=2, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", "utf-8", newline="\n")


def read_figures(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, _DIGITS) if isinstance(value, float) else value
