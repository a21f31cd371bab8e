"""The report's first table, for the terminal."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.console import Group
from rich.table import Table

from ..evaluation.names import format_metric
from .glossary import metric_column
from .overview import Summary, in_rank_order, main_figures, partial_answers, ranking, values_of


def results_table(summary: Summary, details: Mapping[str, Any]) -> Group:
    figures, partial = main_figures(summary), partial_answers(details, "random")
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("system", overflow="fold")
    for set_name, metric in figures:
        table.add_column(metric_column(set_name, metric).heading, justify="right", no_wrap=True)
    columns = {metric: values_of(summary, set_name, metric) for set_name, metric in figures}
    for system in in_rank_order(summary):
        cells = (format_metric(metric, values.get(system)) for metric, values in columns.items())
        table.add_row(system + "*" * (system in partial), *cells)
    sets = "the interview and the random set" if ranking(summary) else "the random set"
    part = " * Only a part of that set." * bool(partial)
    return Group(table, f"From {sets}. Arrows point to better.{part}")
