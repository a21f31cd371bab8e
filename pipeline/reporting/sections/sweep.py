"""F1 against the CMIM weight, for each system that reranks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from ...ranking.rule import PAPER_WEIGHT
from ..blocks import Charts, Paragraph, Section, Table, number, number_columns, text_columns
from ..charts import Chart, Line
from ..run import FinishedRun

_TITLE = "CMIM weight"


def sweep(run: FinishedRun) -> Section:
    charts, rows, weights = [], [], list[float]()
    for system in run.systems:
        by_seed = list(run.details["selection"][system].values())
        if not by_seed[0]["sweep"]:
            continue
        in_use = [seed["cmim_weight"] for seed in by_seed]
        f1 = {name: _mean_f1(by_seed, name) for name in ("tuning", *run.tests)}
        weights = list(f1["tuning"])  # one setting serves every system
        labels = {weight: _label(weight, weight in in_use) for weight in weights}
        lines = [Line(name, [(labels[w], own[w]) for w in weights]) for name, own in f1.items()]
        charts.append(Chart(system, "CMIM weight", "F1", lines))
        used = ", ".join(f"{weight:g}" for weight in in_use)
        rows += [[system, name, used, *map(number, own.values())] for name, own in f1.items()]
    if not charts:
        return Section(_TITLE, [Paragraph("No system of this run reranks with CMIM.")])
    text = (
        f"Paper 1 subtracts {PAPER_WEIGHT} times a candidate's log relevance, which favours the "
        f"less relevant. Zero turns reranking off, and a negative weight favours the more "
        f"relevant. Only the tuning set, from dev, can choose the weight in use. F1 is the mean "
        f"over seeds."
    )
    headings = [f"{weight:g}" + " (paper)" * (weight == PAPER_WEIGHT) for weight in weights]
    columns = [*text_columns("system", "set"), *number_columns("in use, by seed", *headings)]
    table = Table("F1 at each weight", columns, rows, is_folded=True)
    return Section(_TITLE, [Paragraph(text), Charts(charts), table])


def _label(weight: float, is_in_use: bool) -> str:
    return f"{weight:g}" + "\npaper" * (weight == PAPER_WEIGHT) + "\nin use" * is_in_use


def _mean_f1(by_seed: Sequence[Mapping[str, Any]], set_name: str) -> dict[float, float]:
    by_weight = defaultdict(list)
    for point in (point for seed in by_seed for point in seed["sweep"]):
        by_weight[point["weight"]].append(point[set_name])
    return {weight: fmean(values) for weight, values in sorted(by_weight.items())}
