"""Small JSON files."""

import json
from pathlib import Path
from typing import Any

_DIGITS = 4


def write_json(path: Path, content: Any) -> None:
    text = json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", "utf-8", newline="\n")


def write_rounded_json(path: Path, content: Any) -> None:
    """So that diffs stay short."""
    write_json(path, _rounded(content))


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, _DIGITS) if isinstance(value, float) else value
