"""`code.yaml`: the fingerprint of each stage's code, as a param that DVC tracks."""

from typing import Any

from ..errors import InputError
from ..generators.families import AnyModelSettings, model_module
from .fingerprint import code_fingerprint
from .layout import CODE, DAG
from .params import read_yaml, setting
from .stage import Stage


def fingerprints(params: Any) -> dict[str, Any]:
    """A stage that runs a generator's model has one for each system."""
    found: dict[str, Any] = {}
    for name, stage in read_yaml(DAG)["stages"].items():
        files = (entry for entry in stage.get("params", ()) if isinstance(entry, dict))
        for key in (key for file in files for key in file.get(CODE.name, ())):
            if key == name:
                found[name] = code_fingerprint(name)
            else:
                found[name] = {s: _of_system(name, s, params) for s in params["run"]["systems"]}
    return found


def require_recorded_code(stage: Stage, problem: str) -> None:
    """`dvc repro --single-item` skips the stage `code`, and an edit may come after it."""
    for key in stage.keys.get(CODE, ()):
        _, _, system = key.partition(".")
        now = _of_system(stage.module, system, stage.params) if system else code_fingerprint(key)
        if now != stage.fingerprint[f"{CODE}:{key}"]:
            raise InputError(f"the code of {stage.name} {problem}")


def _of_system(stage: str, system: str, params: Any) -> str:
    model = setting(params, f"systems.{system}.model", AnyModelSettings)
    # By the project's own name for the package, which the wheel installs under another.
    return code_fingerprint(stage, "pipeline." + model_module(model).partition(".")[2])
