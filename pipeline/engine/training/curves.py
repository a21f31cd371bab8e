"""Loss curves as CSV files, which DVC plots."""

import csv
from pathlib import Path

Curve = list[dict[str, float | str]]  # a row: step, split, and each loss term


def write_curve(path: Path, curve: Curve) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(curve[0]), lineterminator="\n")
        writer.writeheader()
        for row in curve:
            writer.writerow({k: f"{v:.4f}" if isinstance(v, float) else v for k, v in row.items()})
