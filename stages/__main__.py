"""`python -m stages NAME [MATRIX VALUES]`: run one stage of dvc.yaml inside its guard."""

import gc
import os
import subprocess
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path

_DISTRIBUTED = ("finetune", "candidates")


def _enter_environment() -> None:
    """DVC takes `python` from PATH, even when it runs from an environment that is not active."""
    own = Path(".venv/bin/python")
    if sys.prefix == sys.base_prefix and own.exists():
        os.execv(own, [str(own), "-m", "stages", *sys.argv[1:]])


def _main(name: str, *arguments: str) -> None:
    from pipeline.errors import InputError, reporting_errors
    from pipeline.project.guard import run_guarded, workers_lock
    from pipeline.project.stage import Stage

    def run_here() -> None:
        import_module(f"stages.{name}").run(stage)

    def run_anywhere() -> None:
        launcher = name in _DISTRIBUTED and import_module("stages.compute").launcher(stage)
        if not launcher:
            run_here()
        elif subprocess.run([*launcher, "-m", "stages", name, *arguments]).returncode:
            raise InputError(f"a worker of {stage.name} failed; its message is above")

    with reporting_errors():
        # Made first, so that its fingerprint is older than every import of the stage's code.
        stage = Stage(name, arguments)
        if "TORCHELASTIC_RUN_ID" not in os.environ:
            run_guarded(stage, run_anywhere)
        else:  # a worker; the process that started the first host's workers guards them all
            with workers_lock(stage) if os.environ["RANK"] == "0" else nullcontext():
                run_here()


if __name__ == "__main__":
    _enter_environment()
    gc.set_threshold(100_000)  # importing torch and transformers makes a million lasting objects
    _main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(0)  # every file is closed, and taking torch apart would cost half a second
