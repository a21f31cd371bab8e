"""The command that shows a run's results."""

from typing import Annotated

import typer


def show(
    preset: Annotated[str | None, typer.Argument(help="By default, the active one.")] = None,
) -> None:
    """Show a run's results and the path of its report."""
    from rich.console import Console

    from ..corpus.sources import is_synthetic
    from ..errors import InputError
    from ..evaluation.names import describe_withheld
    from ..json_files import read_json
    from ..project.layout import Layout
    from ..project.params import PARAMS, look_up, read_yaml
    from ..reporting.terminal import results_tables

    folder = Layout(preset or look_up(read_yaml(PARAMS), "preset")).results()
    if not (folder / "summary.json").exists():
        raise InputError(f"{folder} holds no results yet; `bipersona run` makes them")
    sources = read_json(folder / "card.json")["sources"].values()
    synthetic = list(map(is_synthetic, sources))
    kind = " (synthetic corpus)" if all(synthetic) else " (partly synthetic)" * any(synthetic)
    title = folder.name + kind
    tables = results_tables(read_json(folder / "summary.json"), title)
    Console(markup=False, width=max(130, Console().width)).print(*tables)
    for line in describe_withheld(read_json(folder / "details.json").get("withheld", {})):
        print(line)
    page = folder / "report.html"  # DVC keeps it, so a fresh clone has only its twin
    print(f"Report: {page if page.exists() else page.with_suffix('.md')}")
