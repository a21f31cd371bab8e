"""The results as a table in the terminal."""

from typing import Any

from rich import box
from rich.table import Table

from ..evaluation.names import METRICS, format_metric


def results_table(summary: dict[str, Any], title: str) -> Table:
    table = Table("system", "set", title=title, box=box.SIMPLE_HEAD, collapse_padding=True)
    shown = [m for m in METRICS if any(m in row for s in summary.values() for row in s.values())]
    for metric in shown:
        table.add_column(metric, justify="right")
    for set_name in next(iter(summary.values())):
        for system, sets in summary.items():
            if set_name in sets:
                cells = (format_metric(metric, sets[set_name].get(metric)) for metric in shown)
                table.add_row(system, set_name, *cells)
        table.add_section()
    return table
