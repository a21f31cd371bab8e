"""The results as tables in the terminal."""

from collections.abc import Iterator
from typing import Any

from rich import box
from rich.table import Table

from ..evaluation.names import format_metric, metrics_of


def results_tables(summary: dict[str, Any], title: str) -> Iterator[Table]:
    """One for each set, with the metrics that it has."""
    for set_name in dict.fromkeys(name for sets in summary.values() for name in sets):
        rows = {system: sets[set_name] for system, sets in summary.items() if set_name in sets}
        shown = [
            metric for metric in metrics_of(set_name) if any(metric in row for row in rows.values())
        ]
        table = Table(set_name, title=title, box=box.SIMPLE_HEAD, collapse_padding=True)
        for metric in shown:
            table.add_column(metric.replace("_", "\n"), justify="right")
        for system, row in rows.items():
            table.add_row(system, *(format_metric(metric, row.get(metric)) for metric in shown))
        yield table
        title = ""
