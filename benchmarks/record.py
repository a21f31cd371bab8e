"""Printing a benchmark's figures, and keeping them with the hardware that gave them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pipeline.json_files import read_json, write_rounded_json


def record(path: Path, figures: Mapping[str, Any], setting: Mapping[str, Any]) -> None:
    """Other benchmarks' figures in the file stay."""
    for name, own in figures.items():
        shown = (f"{k} {v:.3g}" if isinstance(v, float) else f"{k} {v}" for k, v in own.items())
        print(f"  {name}: {', '.join(shown)}", flush=True)
    kept = read_json(path) if path.exists() else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    write_rounded_json(path, kept | {name: {**own, **setting} for name, own in figures.items()})
