"""Each preset's last whole run keeps its params and lock beside its metrics.

That is a record of the commit that made it. The root lock holds the active preset alone, since DVC
slows with every entry in it.
"""

import shutil
from typing import Any

from ..errors import InputError
from .code import fingerprints
from .layout import CODE, LOCK, PLAN, WORK, Layout
from .locks import drop_stages, is_in_run
from .params import PARAMS, read_yaml
from .provenance import git
from .upgrade import is_from_an_earlier_release

_STATE = (LOCK, CODE, PLAN)  # what DVC knows a preset's run by


def published_params(preset: str) -> tuple[Any, list[str]]:
    """With a note, if the code has changed since."""
    folder = Layout(preset).results()
    if not (folder / PARAMS).exists():
        raise InputError(f"preset {preset} has no published run: {folder / PARAMS} is missing")
    params = read_yaml(folder / PARAMS, keep_comments=True)
    commit = git("log", "-1", "--format=%h", "--", str(folder / LOCK))
    advice = (
        f"`git checkout {commit}` has the code that made it" if commit else "it is in no commit"
    )
    if is_from_an_earlier_release(params):
        raise InputError(f"the published run of {preset} is from an earlier release; {advice}")
    if read_yaml(folder / CODE) == fingerprints(params):
        return params, []
    return params, [f"The code has changed since this run, so stages would run again; {advice}."]


def switch_lock(leaving: str, preset: str, published: bool) -> None:
    """The lock that was last used here with the preset, or else its published one."""
    (WORK / leaving).mkdir(parents=True, exist_ok=True)
    for file in filter(lambda file: file.exists(), _STATE):
        file.replace(WORK / leaving / file)
    folders = [WORK / preset] * (not published) + [Layout(preset).results()]
    if folder := next((each for each in folders if (each / CODE).exists()), None):
        for file in (file for file in _STATE if (folder / file).exists()):
            shutil.copyfile(folder / file, file)


def publish() -> None:
    """Prune the lock, which DVC never does, and copy it and the params beside the metrics."""
    params = read_yaml(PARAMS)
    drop_stages(LOCK, [name for name in read_yaml(LOCK)["stages"] if not is_in_run(name, params)])
    for file in (PARAMS, *_STATE):
        shutil.copyfile(file, Layout(params["preset"]).results() / file)
