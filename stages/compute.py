"""Where the stages that need torch run. It moves only the rounding, so DVC ignores it."""

import sys

from pipeline.modeling.settings import ComputeSettings
from pipeline.project.params import setting
from pipeline.project.stage import Stage


def device(stage: Stage) -> str:
    return setting(stage.params, "compute", ComputeSettings).device


def launcher(stage: Stage) -> list[str]:
    """The torchrun command for this host's workers; empty when one process does it all."""
    compute = setting(stage.params, "compute", ComputeSettings)
    command = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        f"--nproc-per-node={compute.processes}",
    ]
    if compute.hosts > 1:
        hosts = [f"--nnodes={compute.hosts}", f"--rdzv-endpoint={compute.rendezvous}"]
        return [*command, *hosts, "--node-rank=0"]
    return [*command, "--standalone", "--local-addr=127.0.0.1"] if compute.processes > 1 else []
