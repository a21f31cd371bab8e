"""Commands that start a project, choose a preset and run it."""

import os
import subprocess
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
    _configure(preset, data, systems, published)
    print(f"params.yaml holds {preset}. `bipersona run` or `dvc repro` runs it.")


def run(
    preset: PresetOrCurrent = None,
    data: Data = None,
    systems: Systems = "",
    published: Published = False,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, help="Run this many stages side by side.")
    ] = 1,
) -> None:
    """Write a preset into params.yaml, reproduce it and show the results."""
    from ..project.published import publish

    _configure(preset, data, systems, published, pin=True)
    # DVC runs stages on whichever python comes first on PATH.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    if jobs > 1:
        from ..engine.compute import ComputeSettings
        from ..project.jobs import reproduce, share_machine
        from ..project.params import PARAMS, read_yaml, setting

        reproduce(share_machine(jobs, setting(read_yaml(PARAMS), "compute", ComputeSettings)))
    elif status := subprocess.run([sys.executable, "-m", "dvc", "repro"]).returncode:
        raise typer.Exit(status)
    publish()
    show()


def _configure(
    preset: str | None, data: Path | None, systems: str, published: bool, pin: bool = False
) -> None:
    from ..project import presets

    for note in presets.use(preset, data, systems.replace(",", " ").split(), published, pin):
        print(note, flush=True)
