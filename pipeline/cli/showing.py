"""The command that shows a run's results."""

from typing import Annotated

import typer

_WIDTH = 79


def show(
    preset: Annotated[str | None, typer.Argument(help="By default, the active one.")] = None,
) -> None:
    """Show which system leads a run, the main results and the path of the report."""
    from rich.console import Console

    from ..corpus.sources import is_synthetic
    from ..errors import InputError
    from ..evaluation.names import describe_instruments
    from ..evaluation.scores import parse_scores
    from ..json_files import read_json
    from ..project.layout import Layout
    from ..project.params import PARAMS, look_up, read_yaml
    from ..reporting.lead import find_lead
    from ..reporting.overview import ranking
    from ..reporting.terminal import results_table

    paths = Layout(preset or look_up(read_yaml(PARAMS), "preset"))
    if not paths.results("summary.json").exists():
        raise InputError(f"{paths.results()} holds no results yet; `bipersona run` makes them")
    summary, details, card, provenance = (
        read_json(paths.results(f"{name}.json"))
        for name in ("summary", "details", "card", "provenance")
    )
    synthetic = list(map(is_synthetic, card["sources"].values()))
    kind = " (synthetic corpus)" if all(synthetic) else " (partly synthetic)" * any(synthetic)
    said = ["These results have no interview, so they name no leader."]
    if ranking(summary):
        lead = find_lead(
            summary,
            details,
            provenance,
            lambda name: parse_scores(paths.scores(name).read_bytes(), str(paths.scores(name))),
        )
        said = [lead.headline, *lead.sentences]
    console = Console(markup=False, highlight=False, width=_WIDTH)
    console.print(f"Results of {paths.preset}{kind}\n", results_table(summary, details), "")
    console.print(*said, *describe_instruments(details), sep="\n")
    page = paths.results("report.html")  # DVC keeps it, so a fresh clone has only its twin
    print(f"Report: {page if page.exists() else page.with_suffix('.md')}")
