"""`python -m stages NAME [MATRIX VALUES]`: run one stage of dvc.yaml inside its guard."""

import gc
import os
import signal
import subprocess
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.project.warm import hand_over

if TYPE_CHECKING:
    from pipeline.engine.compute import ComputeSettings

_DISTRIBUTED = ("finetune", "candidates")


def _enter_environment() -> None:
    """DVC takes `python` from PATH, even when it runs from an environment that is not active."""
    own = Path(".venv/bin/python")
    if sys.prefix == sys.base_prefix and own.exists():
        os.execv(own, [str(own), "-m", "stages", *sys.argv[1:]])


def _torchrun(compute: "ComputeSettings") -> list[str]:
    """The command that starts this host's workers."""
    command = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        f"--nproc-per-node={compute.processes}",
    ]
    if compute.hosts == 1:
        return [*command, "--standalone", "--local-addr=127.0.0.1"]
    hosts = [f"--nnodes={compute.hosts}", f"--rdzv-endpoint={compute.rendezvous}"]
    return [*command, *hosts, "--node-rank=0"]


def _main(name: str, *arguments: str) -> None:
    from pipeline.engine.compute import thread_limits
    from pipeline.errors import InputError, reporting_errors
    from pipeline.project.guard import run_guarded, workers_lock
    from pipeline.project.stage import Stage

    def run_here() -> None:
        import_module(f"stages.{name}").run(stage)

    def run_workers() -> None:
        if subprocess.run([*_torchrun(compute), "-m", "stages", name, *arguments]).returncode:
            raise InputError(f"a worker of {stage.name} failed; its message is above")

    with reporting_errors():
        # Made first, so that its fingerprint is older than every import of the stage's code.
        stage = Stage(name, arguments)
        if place := os.environ.pop("BIPERSONA_STAGE", None):  # so that no worker repeats it
            print(f"Stage {place}: {stage.name}", flush=True)
        compute = stage.compute
        if compute.threads:
            os.environ.update(thread_limits(compute.threads))
        if "TORCHELASTIC_RUN_ID" in os.environ:
            # A worker; the process that started the first host's workers guards them all.
            with workers_lock(stage) if os.environ["RANK"] == "0" else nullcontext():
                run_here()
        else:
            is_shared = name in _DISTRIBUTED and compute.processes * compute.hosts > 1
            run_guarded(stage, run_workers if is_shared else run_here)


if __name__ == "__main__":
    _enter_environment()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback; the next run resumes
    if (status := hand_over()) is not None:
        sys.exit(status)
    gc.set_threshold(100_000)  # importing torch and transformers makes a million lasting objects
    _main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(0)  # every file is closed, and taking torch apart would cost half a second
