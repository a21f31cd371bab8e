"""The command that shows how a corpus file is read, before anything trains on it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..corpus.drop_reasons import meaning

if TYPE_CHECKING:
    from ..corpus.settings import FilterSettings
    from ..corpus.survey import Survey

_GLANCE = 2000  # records that decide the defaults
_SHOWN_TURNS, _SHOWN_CHARACTERS = 20, 300
_HOW_TO_COUNT_CUTS = "With `--preset own`, this also counts the texts that its limits would cut."
_SIDES = {"both": "both speakers", "one": "one speaker", "none": "neither speaker"}

Required = Annotated[
    str | None,
    typer.Option(
        help="What a complete profile has, out of gender,area,interests,sentences. "
        "By default any fact will do; PersonalDialog needs the first three."
    ),
]
Profiles = Annotated[
    str | None,
    typer.Option(
        help="How many speakers need a complete profile: both, one or none. "
        "By default, as most of the file's dialogues have it."
    ),
]
Columns = Annotated[
    list[str] | None, typer.Option(help="A table's own name for a column, as in text=Message.")
]
ProfileTable = Annotated[Path | None, typer.Option(help="A second table, of speakers' profiles.")]
SkipBroken = Annotated[bool, typer.Option("--skip-broken", help="Count broken records and go on.")]
Limit = Annotated[int, typer.Option(min=0, help="Read this many records at most; 0 reads all.")]


def check(
    file: Annotated[Path, typer.Argument(help="A file of dialogues, in any format.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    required: Required = None,
    profiles: Profiles = None,
    column: Columns = None,
    profile_table: ProfileTable = None,
    skip_broken: SkipBroken = False,
    limit: Limit = 200_000,
    preset: Annotated[
        str | None, typer.Option(help="Also count what its limits would cut, with its tokenizer.")
    ] = None,
) -> None:
    """Show how a file of dialogues is read, and what the filter would keep and drop."""
    import json
    from dataclasses import asdict, replace

    from ..corpus.shards import shards_of
    from ..corpus.survey import survey
    from ..errors import InputError, printable
    from ..project.ignoring import keep_out_of_git

    if file.is_dir():
        raise InputError(f"{file} is a folder; name one file of it, such as its train file")
    keep_out_of_git(*shards_of(file), *filter(None, [profile_table]))
    settings = _settings(required, profiles, column or [], skip_broken)
    glance = replace(settings, max_train_dialogues=min(limit or _GLANCE, _GLANCE))
    found = survey(file, glance, profile_table)
    if required is None and found.format == "personal_dialog":
        settings = replace(settings, required=("gender", "area", "interests"))
    elif profiles is None:
        settings = replace(settings, profiles=found.sides)
    kept: Any = [] if preset else None
    found = survey(file, replace(settings, max_train_dialogues=limit or None), profile_table, kept)
    cut, lines = (
        _cuts(preset, kept) if preset and kept else (None, [_HOW_TO_COUNT_CUTS] * (not preset))
    )
    if as_json:
        rule = {"required": settings.required, "profiles": settings.profiles}
        print(json.dumps(asdict(found) | rule | {"cut": cut}, indent=2))
    else:
        print(printable("\n".join([*_describe(found, settings), *lines])))


def _cuts(preset: str, dialogues: list[Any]) -> tuple[dict[str, Any], list[str]]:
    """Under the settings of `params.yaml`, if they are that preset's."""
    from dataclasses import asdict

    from ..engine.modeling.origins import open_origin, window
    from ..generators.limits import ROOM_FOR_QUESTIONS, count_cuts, describe_cuts, fit_lengths
    from ..generators.settings import GeneratorSettings
    from ..project.params import PARAMS, read_yaml, setting
    from ..project.pins import pin_backbones
    from ..project.presets import preset_params
    from ..records import texts_of

    active = read_yaml(PARAMS) if PARAMS.exists() else {}
    pin_backbones(params := active if active.get("preset") == preset else preset_params(preset))
    generator = setting(params, "generator", GeneratorSettings)
    config, codec = open_origin(generator.backbone, "generator", lambda: texts_of(dialogues))
    lengths = fit_lengths(
        generator.lengths, dialogues, codec, window(config), least=ROOM_FOR_QUESTIONS
    )
    cuts = count_cuts(dialogues, codec, lengths)
    return {"limits": asdict(lengths), **cuts}, list(describe_cuts(lengths, {"kept": cuts}))


def _settings(
    required: str | None, profiles: str | None, columns: list[str], skip_broken: bool
) -> "FilterSettings":
    from ..corpus.settings import FilterSettings
    from ..errors import InputError

    named = {}
    for column in columns:
        role, _, header = column.partition("=")
        if not header.strip():
            raise InputError(f"--column takes COLUMN=NAME, as in text=Message, not {column!r}")
        named[role.strip().lower()] = header
    fields: Any = tuple((required or "").lower().replace(",", " ").split())
    sides: Any = profiles or "both"
    try:
        return FilterSettings(fields, profiles=sides, skip_broken=skip_broken, columns=named)
    except ValueError as error:
        raise InputError(str(error)) from None


def _describe(found: "Survey", settings: "FilterSettings") -> Iterator[str]:
    yield f"Format: {found.format}{', in Chinese' if found.is_chinese else ''}"
    yield (
        f"Read: {found.dialogues:,} dialogues, {found.utterances:,} utterances, "
        f"{found.replies:,} gold replies"
    )
    if found.is_partial:
        yield "  The file goes on; --limit 0 reads all of it."
    if found.sections:
        yield f"Sections: {', '.join(found.sections)}; a run takes each as that split"
    if found.ignored:
        yield "Ignored:"
        yield from (f"  {count:,} {kind}" for kind, count in found.ignored.items())
    yield f"Dyadic: {found.dyadic:,}, of which {found.complete:,} have two complete profiles"
    yield f"Profiles: most dialogues describe {_SIDES[found.sides]}"
    if first := found.first:
        yield f"\nFirst dialogue, {first.id} (* marks a gold reply, - a turn that is not learnt):"
        for number, profile in enumerate(first.profiles[:_SHOWN_TURNS]):
            yield f"  Speaker {number}: {_shortened(' | '.join(profile.facts())) or '(no profile)'}"
        for turn in first.turns[:_SHOWN_TURNS]:
            mark = "*" if turn.is_gold else " " if turn.is_target else "-"
            yield f"  {mark} {turn.speaker}> " + _shortened(turn.text).replace("\n", "\n       ")
        if len(first.turns) > _SHOWN_TURNS:
            yield f"    and {len(first.turns) - _SHOWN_TURNS:,} more turns"
    yield (
        f"\nWith profiles: {settings.profiles} and required: [{', '.join(settings.required)}], "
        f"the filter would keep {found.kept:,} and drop {found.dialogues - found.kept:,}."
    )
    for reason, count in found.dropped.items():
        yield f"  {count:,} {reason}: {meaning(reason)}"
    yield from (f"  {fault}" for fault in found.faults)


def _shortened(text: str) -> str:
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}..."
