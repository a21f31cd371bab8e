"""What the three classifier stages have in common."""

import json

from pipeline.classifiers.fitting import Fitted
from pipeline.classifiers.settings import ClassifierSettings
from pipeline.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.records import Splits
from pipeline.tables import dialogues_in
from pipeline.training.curves import write_curve
from pipeline.training.loop import Run

from .compute import device


def prepare(stage: Stage) -> tuple[ClassifierSettings, Run]:
    settings = stage.setting(f"classifiers.{stage.name}", ClassifierSettings)
    seed, worker = stage.setting("seed", int), Worker.start(device(stage))
    return settings, Run(stage.name, settings.training, seed, stage.work, worker)


def splits(stage: Stage) -> Splits:
    return Splits(*(dialogues_in(stage.input(f"{s}.parquet")) for s in ("train", "dev", "test")))


def save(stage: Stage, fitted: Fitted) -> None:
    folder = stage.output_folder(stage.name)
    fitted.classifier.save(folder)
    (folder / "test.json").write_text(json.dumps(fitted.figures))
    write_curve(stage.output("curves"), fitted.curve)
