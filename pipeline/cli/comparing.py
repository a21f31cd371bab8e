"""The command that says whether a difference between two runs is real."""

from dataclasses import asdict, replace
from typing import Annotated

import typer

from ..errors import InputError

REGRESSION = 3  # 1 is an error, and 2 a wrong use of the command


def compare(
    before: Annotated[
        str | None, typer.Argument(help="A git revision. With --systems it may be left out.")
    ] = None,
    after: Annotated[
        str | None, typer.Argument(help="Another. By default, the working tree.")
    ] = None,
    systems: Annotated[
        str, typer.Option(help="Compare two systems, as a,b: of one run, or one of each.")
    ] = "",
    preset: Annotated[str | None, typer.Option(help="By default, the active one.")] = None,
    replies: Annotated[int, typer.Option(min=0, help="How many changed replies to show.")] = 5,
    markdown: Annotated[bool, typer.Option("--markdown", help="For a pull request.")] = False,
    text: Annotated[
        bool, typer.Option("--text", help="Quote replies in the Markdown, even of your own data.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="For a program.")] = False,
) -> None:
    """Compare two runs from git alone. Exits with 3 if a metric is significantly worse."""
    import json

    from ..audit.comparison import compare_results
    from ..audit.comparison_text import as_markdown, as_text
    from ..audit.revisions import Revision
    from ..project import stored_results as stored
    from ..project.params import setting
    from ..project.source_settings import SourceSettings

    names = systems.replace(",", " ").split()
    if systems and len(names) != 2:
        raise typer.BadParameter("--systems takes two names, such as mle,bpdg")
    if before is None and not names:
        raise typer.BadParameter("name a revision, or two systems with --systems")
    if markdown and as_json:
        raise typer.BadParameter("choose --markdown or --json")
    old = Revision() if before is None else Revision.find(before)
    new = Revision.find(after) if after is not None else old if names else Revision()
    preset = preset or stored.active_preset(new)
    first = stored.read_results(old, preset, names[:1])
    second = stored.read_results(new, preset, names[1:])
    for revision, run in {old: first, new: second}.items():
        if stale := stored.staleness(run, revision, preset):
            if old != new or stored.active_preset(new) == preset:
                raise InputError(f"{stale}. Commit a new run, or name the commit of that one")
            first = replace(first, notes=(f"They are a record of an earlier commit; {stale}.",))
    if any(setting(run.params, "sources", SourceSettings).is_private for run in (first, second)):
        if markdown and not text:
            first, second = stored.without_text(first), stored.without_text(second)
        else:
            first, second = (
                stored.with_text(first, old, preset),
                stored.with_text(second, new, preset),
            )
    comparison = compare_results(first, second, (names[0], names[1]) if names else None, replies)
    if as_json:
        print(json.dumps(asdict(comparison), indent=2, default=str))  # YAML has dates
    else:
        print(as_markdown(comparison) if markdown else as_text(comparison))
    if comparison.regression:
        raise typer.Exit(REGRESSION)
