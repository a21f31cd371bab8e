"""The command that says whether a difference between two runs is real."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..audit.results import Results
    from ..audit.revisions import Revision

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
    as_json: Annotated[bool, typer.Option("--json", help="For a program.")] = False,
) -> None:
    """Compare two runs from git alone. Exits with 3 if a metric is significantly worse."""
    import json
    from dataclasses import asdict

    from ..audit.comparison import compare_results
    from ..audit.comparison_text import as_markdown, as_text
    from ..audit.revisions import Revision
    from ..project.params import PARAMS, look_up

    names = systems.replace(",", " ").split()
    if systems and len(names) != 2:
        raise typer.BadParameter("--systems takes two names, such as mle,bpdg")
    if before is None and not names:
        raise typer.BadParameter("name a revision, or two systems with --systems")
    if markdown and as_json:
        raise typer.BadParameter("choose --markdown or --json")
    old = Revision() if before is None else Revision.find(before)
    new = Revision.find(after) if after is not None else old if names else Revision()
    preset = preset or look_up(_parse(new, PARAMS), "preset")
    comparison = compare_results(
        _results(old, preset, names[:1]),
        _results(new, preset, names[1:]),
        (names[0], names[1]) if names else None,
        replies,
    )
    if as_json:
        print(json.dumps(asdict(comparison), indent=2, default=str))  # YAML has dates
    else:
        print(as_markdown(comparison) if markdown else as_text(comparison))
    if comparison.regression:
        raise typer.Exit(REGRESSION)


def _results(revision: "Revision", preset: str, named: Sequence[str]) -> "Results":
    """With the scores of the named systems, or else of all but the humans."""
    from ..audit.results import Results
    from ..errors import InputError
    from ..project.layout import Layout
    from ..project.params import PARAMS
    from ..project.systems import HUMAN

    folder = Layout(preset).results()
    details = _parse(revision, folder / "details.json")
    for name in named:
        if name not in details["systems"]:
            known = ", ".join(details["systems"])
            raise InputError(f"{revision.name} has no system {name}; it has {known}")
    params = _parse(revision, PARAMS)
    if params.get("preset") != preset:
        params = _parse(revision, folder / PARAMS.name)
    scores = {
        name: _parse(revision, Layout(preset).scores(name))
        for name in named or [name for name in details["systems"] if name != HUMAN]
    }
    provenance = _parse(revision, folder / "provenance.json")
    return Results(revision.name, params, details, provenance, scores)


def _parse(revision: "Revision", path: Path) -> Any:
    import json

    from ruamel.yaml import YAML, YAMLError

    from ..errors import InputError
    from ..evaluation.scores import parse_scores

    place = f"{path} in {revision.name}"
    if (content := revision.read(path)) is None:
        advice = "commit a finished run there" if revision.commit else "`bipersona run` makes it"
        raise InputError(f"{place} is missing; {advice}, or run this from the project's top folder")
    try:
        if path.suffix == ".jsonl":
            return parse_scores(content, place)
        parsed = json.loads(content) if path.suffix == ".json" else YAML(typ="safe").load(content)
    except (ValueError, YAMLError) as error:
        raise InputError(f"{place} is damaged: {error}") from None
    if not isinstance(parsed, dict):
        raise InputError(f"{place} must hold keys and their values")
    return parsed
