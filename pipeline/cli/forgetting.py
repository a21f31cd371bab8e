"""The command that deletes a person's dialogues, and all that was made from them."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ..errors import printable

TEXT_REMAINS = 3


def forget(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Dialogues, by our id or yours.")
    ] = None,
    person: Annotated[
        list[str] | None, typer.Option(help="A user_id: all of their dialogues, later ones too.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Keep dialogues out of every later run, and delete what holds them or learnt from them."""
    people, named = ([own.strip() for own in given or ()] for given in (person, ids))
    if not (people or named) or not all([*people, *named]):
        raise typer.BadParameter("give --person, or the ids of dialogues")

    from ..corpus.exclusions import add_forgotten, read_exclusions
    from ..forgetting.receipt import out_of_reach, scan, to_retrain, write_receipt
    from ..forgetting.removal import plan_removal, tables_here
    from ..forgetting.subject import find_subject
    from ..project.cache import Cache
    from ..project.idle import while_idle
    from ..project.layout import Layout
    from ..project.params import PARAMS, read_yaml, setting

    preset, cache = setting(read_yaml(PARAMS), "preset", str), Cache.of_project()
    exclusions = Layout(preset).exclusions()
    with while_idle("forget"):
        forgotten = read_exclusions(exclusions, preset).forgotten
        subject = find_subject(people, named, tables_here(cache), forgotten)
        removal = plan_removal(subject, cache)
        cached = sum(cache.path(md5).exists() for md5 in removal.objects)
        _show(f"Dialogues to forget: {len(subject.dialogues):,}", subject.dialogues)
        _show(
            f"To remove, with {cached:,} files of DVC's cache", [*removal.outputs, *removal.copies]
        )
        _show("To train again", to_retrain(removal))
        if not yes:
            typer.confirm(
                "This cannot be undone, and the next run needs the source. Go on?", abort=True
            )
        keys = (*subject.people, *subject.dialogues)
        add_forgotten(exclusions, (key for key in keys if key not in forgotten))
        removal.carry_out(cache)
        found = scan(subject, cache)
    places = out_of_reach(removal, cache.remotes)
    receipt = write_receipt(subject, removal, found, places)
    print(f"Scanned {found.files:,} files for their ids and {len(subject.passages):,} passages.")
    if not subject.passages:
        print("No text of theirs is known here, so no file was checked for it.")
    _show("Sources that still have their text", found.sources)
    _show("Other files that still have it, which are yours to delete", found.others)
    for own in places:
        print(f"Out of reach: {own['place']}.", *own["commands"], sep="\n  ")
    print(f"Receipt: {receipt}. Commit it with {exclusions}; `bipersona run` then trains again.")
    if found.others:
        raise typer.Exit(TEXT_REMAINS)


def _show(title: str, items: Sequence[object]) -> None:
    if items:
        print(printable("\n  ".join([title, *map(str, items)])))
