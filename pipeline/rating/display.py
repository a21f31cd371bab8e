"""The results as tables, laid out once for the terminal and for Markdown."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from rich import box
from rich.console import Console
from rich.table import Table

from ..errors import printable
from ..evaluation.differences import FALSE_ALARM_RATE
from ..markup import escaped, markdown_table
from .criteria import CRITERIA

_TITLES = {1: "Paper 1's table V", 2: "Paper 2's human columns"}
_SHARES = ("consistent", "contradictory")


class Section(NamedTuple):
    title: str
    rows: list[list[str]]  # the header first


def print_results(results: Mapping[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False, width=max(100, Console().width))
    console.print(_heading(results), end="\n\n")
    for title, (header, *rows) in _sections(results):
        table = Table(*header, box=box.SIMPLE_HEAD)
        for row in rows:
            table.add_row(*map(printable, row))
        console.print(printable(title), table)
    console.print(*map(printable, _notes(results)), sep="\n")


def as_markdown(results: Mapping[str, Any]) -> str:
    lines = [f"# {escaped(_heading(results))}"]
    for title, rows in _sections(results):
        table = markdown_table([*map(escaped, row)] for row in rows)
        lines += ["", f"## {escaped(title)}", "", table]
    return "\n".join([*lines, "", *(f"- {escaped(note)}" for note in _notes(results)), ""])


def _heading(results: Mapping[str, Any]) -> str:
    return printable(f"Human evaluation: {results['run']}")


def _sections(results: Mapping[str, Any]) -> Iterator[Section]:
    for paper, title in _TITLES.items():
        for set_name, figures in results["sets"].items():
            criteria = [c for n, c in figures["criteria"].items() if CRITERIA[n].paper == paper]
            if criteria:
                where = f"{set_name} set, {figures['contexts']} contexts"
                yield Section(f"{title}: {where}", _means(criteria, results["systems"]))
                yield Section(
                    f"Difference from {results['reference']}: {where}", _tests(criteria, results)
                )
    counts = [[r, str(n["given"]), str(n["blank"])] for r, n in results["raters"].items()]
    yield Section("Ratings read", [["rater", "given", "blank"], *counts])


def _means(criteria: list[Any], systems: list[str]) -> list[list[str]]:
    labels = ["system", *systems, "Fleiss' kappa", "free-marginal kappa"]
    columns = [labels]
    for criterion in criteria:
        kappas = criterion["agreement"]
        for measure, rows in criterion["measures"].items():
            style = ".1%" if measure in _SHARES else "z.2f"
            columns.append(
                [
                    measure.replace("_", " "),
                    *(_beside(rows[s]["mean"], rows[s]["paper_mean"], style) for s in systems),
                    _beside(kappas["fleiss_kappa"], kappas["paper_kappa"], "z.2f"),
                    _beside(kappas["free_marginal_kappa"], None, "z.2f"),
                ]
            )
    return list(map(list, zip(*columns, strict=True)))


def _beside(ours: float | None, theirs: float | None, style: str) -> str:
    text = "-" if ours is None else format(ours, style)
    return text if theirs is None else f"{text} (paper: {theirs:{style}})"


def _tests(criteria: list[Any], results: Mapping[str, Any]) -> list[list[str]]:
    measures = {name: rows for c in criteria for name, rows in c["measures"].items()}
    return [["system", *(name.replace("_", " ") for name in measures)]] + [
        [system, *(_test(rows[system]["test"], name) for name, rows in measures.items())]
        for system in results["systems"]
        if system != results["reference"]
    ]


def _test(test: Mapping[str, Any] | None, measure: str) -> str:
    if test is None:
        return "-"
    difference = format(test["difference"], "+z.1%" if measure in _SHARES else "+z.2f")
    p = "p<0.001" if test["p"] < 0.001 else f"p={test['p']:.3f}"
    return f"{difference}, {p}{' *' if test['p_holm'] < FALSE_ALARM_RATE else ''}"


def _notes(results: Mapping[str, Any]) -> list[str]:
    notes = [
        "Figures marked paper are that paper's own, from other raters, data and models.",
        "p is from a two-sided t-test, paired by context.",
        f"A star marks p below {FALSE_ALARM_RATE} after Holm's correction within its column.",
    ]
    if blank := sum(counts["blank"] for counts in results["raters"].values()):
        notes.append(
            f"Incomplete: the figures leave out ratings that are blank or missing ({blank})."
        )
    return notes
