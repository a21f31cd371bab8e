"""What every training stage leaves: the model, its loss curve and its provenance."""

import json
from collections.abc import Callable
from pathlib import Path

from pipeline.project.provenance import model_provenance
from pipeline.project.stage import Stage
from pipeline.training.curves import Curve, write_curve
from pipeline.training.loop import Run


def save_trained(stage: Stage, save: Callable[[Path], None], curve: Curve, run: Run) -> None:
    folder = stage.output_folder(stage.key or stage.name)
    save(folder)
    write_curve(stage.output("curves"), curve)
    provenance = model_provenance(stage, folder, run.worker.describe(), run.seed)
    # The second copy lets the run's provenance be written without its models.
    for path in (folder / "provenance.json", stage.output("provenance")):
        path.write_text(json.dumps(provenance, indent=2) + "\n")


def save_nothing(stage: Stage, reason: str) -> None:
    """DVC has no optional outputs."""
    (stage.output_folder(stage.name) / "absent.txt").write_text(f"No model: {reason}.\n")
    stage.output("curves").write_text("step,split,loss\n")
    stage.output("provenance").write_text("null\n")
