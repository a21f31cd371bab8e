"""Commands that start a project, choose a preset and run it."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from .showing import show

Preset = Annotated[str, typer.Argument(help="A preset, such as demo or personachat-cpu.")]
PresetOrCurrent = Annotated[
    str | None, typer.Argument(help="A preset. Without one, params.yaml stays as it is.")
]
Data = Annotated[
    Path | None,
    typer.Option(exists=True, help="Your own corpus, or a folder with the preset's files."),
]
Systems = Annotated[str, typer.Option(help="Only these systems, with commas between.")]
Published = Annotated[
    bool, typer.Option("--published", help="Take the settings of the run in metrics/PRESET.")
]


def init(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Start a project of your own, with git and DVC."""
    from ..project.scaffold import create_project

    create_project(folder)
    print(f"`bipersona run` in {folder} runs the demo.")


def use(
    preset: Preset, data: Data = None, systems: Systems = "", published: Published = False
) -> None:
    """Write a preset into params.yaml."""
    _configure("use", preset, data, systems, published)
    print(f"params.yaml holds {preset}. `bipersona run` or `dvc repro` runs it.")


def run(
    preset: PresetOrCurrent = None,
    data: Data = None,
    systems: Systems = "",
    published: Published = False,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, help="Run this many stages side by side.")
    ] = 1,
    dry: Annotated[
        bool, typer.Option("--dry", help="Only list the stages that would run, and why.")
    ] = False,
) -> None:
    """Write a preset into params.yaml, reproduce it and show the results."""
    if dry and (preset or data or systems or published):
        raise typer.BadParameter("--dry changes nothing; give the rest to `bipersona use` first")
    from ..engine.compute import ComputeSettings
    from ..project.dry_run import describe_run
    from ..project.jobs import reproduce, reproduce_in_turn, share_machine
    from ..project.params import PARAMS, read_yaml, setting
    from ..project.published import publish

    if dry:
        print(*describe_run(), sep="\n")
        return
    _configure("run", preset, data, systems, published)
    # DVC runs stages on whichever python comes first on PATH.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    if jobs > 1:
        reproduce(share_machine(jobs, setting(read_yaml(PARAMS), "compute", ComputeSettings)))
    else:
        reproduce_in_turn()
    publish()
    show()


def _configure(
    command: str, preset: str | None, data: Path | None, systems: str, published: bool
) -> None:
    from ..project import presets
    from ..project.idle import while_idle

    with while_idle(command):
        names = systems.replace(",", " ").split()
        for note in presets.use(preset, data, names, published, to_run=command == "run"):
            print(note, flush=True)
