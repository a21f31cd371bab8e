"""`bipersona rate`: sheets for human raters, and the tables made from their answers."""

import sys
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError, printable
from ..records import Exchange, Language

app = typer.Typer(help="Have people rate the replies, blind.", no_args_is_help=True)

Folder = Annotated[
    Path | None, typer.Argument(help="The study's folder. By default, ratings/PRESET.")
]


@app.command("export")
def export_sheets(
    folder: Folder = None,
    raters: Annotated[int, typer.Option(min=1, help="Each gets a sheet with every reply.")] = 3,
    contexts: Annotated[int, typer.Option(min=1, help="At most this many from each set.")] = 100,
    systems: Annotated[
        str, typer.Option(help="Only these, with commas between, and the human reply.")
    ] = "",
    criteria: Annotated[
        str, typer.Option(help="Only these, with commas between; or paper1 or paper2.")
    ] = "",
    sets: Annotated[str, typer.Option(help="Only this test set: random or biased.")] = "",
    training_seed: Annotated[
        int | None, typer.Option(help="Whose replies. By default, the first of run.seeds.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the sample and the shuffle.")] = 0,
) -> None:
    """Write blinded, shuffled sheets of the active preset's replies, and their key."""
    from ..project.ignoring import keep_out_of_git
    from ..project.layout import Layout
    from ..project.params import PARAMS, look_up, read_yaml, setting
    from ..project.systems import HUMAN
    from ..project.upgrade import require_this_release
    from ..rating.blinding import blind, draw_contexts
    from ..rating.criteria import CRITERIA, PAPERS, choose_criteria
    from ..rating.folder import KEY, SHEETS, write_study
    from ..rating.key import Key
    from ..rating.wording import wording_in
    from ..sets import TEST_SETS, read_sets, union

    params, folder = require_this_release(read_yaml(PARAMS)), folder or _default_folder()
    preset = setting(params, "preset", str)
    paths = Layout(preset)
    training_seed, generators = _generators(params, training_seed)
    rows = _names("--systems", systems, [*generators, HUMAN]) or list(generators)
    if rows == [HUMAN]:
        raise InputError(f"--systems: name a system to rate beside {HUMAN}")
    asked = _names("--criteria", criteria, [*CRITERIA, *PAPERS])

    tested = read_sets(_made(paths.sets()), TEST_SETS)
    set_names = _names("--sets", sets, tested) or list(tested)
    drawn = draw_contexts({name: tested[name] for name in set_names}, contexts, seed)
    exchanges = union(drawn)
    replies = {
        row: _texts(paths.replies(generators[row], f"{row}.parquet"), exchanges)
        for row in rows
        if row != HUMAN
    } | {HUMAN: {exchange.id: exchange.reply.text for exchange in exchanges}}
    wording = wording_in(setting(params, "language", Language))
    synthetic = "partly synthetic data" if look_up(params, "sources.files") else "synthetic corpus"
    corpus = f" ({synthetic})" if look_up(params, "sources.origin") == "demo" else ""
    key = Key(
        run=f"{preset}{corpus}, training seed {training_seed}",
        seed=seed,
        raters=tuple(range(1, raters + 1)),
        criteria=choose_criteria(asked, exchanges),
        systems=tuple(replies),
        sets={name: tuple(e.id for e in members) for name, members in drawn.items()},
        items=blind(exchanges, replies, wording),
    )
    write_study(folder, key, {exchange.id: exchange for exchange in exchanges}, wording)
    keep_out_of_git(folder)
    sizes = ", ".join(f"{len(members)} {name}" for name, members in drawn.items())
    print(f"Systems: {', '.join(key.systems)}\nCriteria: {', '.join(key.criteria)}")
    print(f"Contexts: {sizes}\nReplies on each sheet: {len(key.items)}")
    print(printable(f"Give each rater one sheet from {folder / SHEETS}, and nobody {folder / KEY}"))


@app.command("import")
def import_sheets(
    folder: Folder = None,
    reference: Annotated[
        str, typer.Option(help="Test against this system. By default bpdg, or else the first.")
    ] = "",
) -> None:
    """Read the filled sheets, and report means, agreement and paired tests."""
    from ..project.ignoring import keep_out_of_git
    from ..rating.answers import read_answers
    from ..rating.display import print_results
    from ..rating.folder import FIGURES, KEY, REPORT, SHEETS, find_sheets, write_results
    from ..rating.grids import SUFFIXES
    from ..rating.key import read_key
    from ..rating.results import summarise

    folder = folder or _default_folder()
    key = read_key(folder / KEY)
    keep_out_of_git(folder)
    reference = reference or ("bpdg" if "bpdg" in key.systems else key.systems[0])
    _require_known("--reference", reference, key.systems)
    sheets, others = find_sheets(folder)
    for path in others:
        print(printable(f"Skipped {path}: not one of {', '.join(SUFFIXES)}"), file=sys.stderr)
    if not (answers := read_answers(sheets, key)):
        raise InputError(
            f"{folder} holds no ratings yet; put the filled sheets in {folder / SHEETS}"
        )
    results = summarise(key, answers, reference)
    write_results(folder, results)
    print_results(results)
    print(printable(f"Written: {folder / REPORT} and {folder / FIGURES}"))


def _default_folder() -> Path:
    from ..project.params import PARAMS, read_yaml, setting

    return Path("ratings", setting(read_yaml(PARAMS), "preset", str))


def _generators(params: Any, seed: int | None) -> tuple[int, dict[str, str]]:
    """The training seed, and each row's generator under it."""
    from ..project.params import setting
    from ..project.systems import rows_of_run

    # A row that answers only a part of the tests would have gaps in the sheets.
    rows = [row for row in rows_of_run(partial(setting, params)) if row.system.replies is None]
    seed = rows[0].seed if seed is None else seed
    _require_known("--training-seed", str(seed), dict.fromkeys(str(row.seed) for row in rows))
    return seed, {row.name: row.generator for row in rows if row.seed == seed}


def _texts(path: Path, exchanges: Sequence[Exchange]) -> dict[str, str]:
    from ..tables import read_replies

    texts = {reply.exchange: reply.text for reply in read_replies(_made(path))}
    if missing := [exchange.id for exchange in exchanges if exchange.id not in texts]:
        raise InputError(f"{path} has no reply to {missing[0]}; `bipersona run` updates it")
    return texts


def _made(path: Path) -> Path:
    if not path.exists():
        raise InputError(f"{path} is missing; `bipersona run` or `dvc pull` makes it")
    return path


def _names(option: str, text: str, known: Collection[str]) -> list[str]:
    names = list(dict.fromkeys(text.replace(",", " ").split()))
    for name in names:
        _require_known(option, name, known)
    return names


def _require_known(option: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"{option}: no {name} here; the choices are {', '.join(known)}")
