"""What every training stage starts from, and what it leaves beside its model."""

from pathlib import Path

from pipeline.engine.modeling.devices import Worker
from pipeline.engine.training.loop import Run
from pipeline.engine.training.settings import TrainingSettings
from pipeline.json_files import write_json
from pipeline.project.provenance import model_provenance, present_commit
from pipeline.project.stage import Stage


def start_run(stage: Stage, name: str, settings: TrainingSettings, seed: int) -> Run:
    worker = Worker.join(stage.compute.device, stage.name)
    return Run(name, settings, seed, stage.work, worker, stage.compute)


def write_provenance(stage: Stage, model: str, folder: Path, run: Run, learns: bool = True) -> None:
    provenance = model_provenance(stage, folder, run.worker.describe(), run.seed, learns)
    # The second copy lets the run's provenance be written without its models.
    for path in (folder / "provenance.json", stage.outputs.provenance(model)):
        write_json(path, provenance)
    write_json(stage.outputs.commit(model), present_commit())
