"""What the three classifier stages have in common."""

from pipeline.classifiers.fitting import Lessons, cross_validate, fit
from pipeline.classifiers.sampled import SAMPLED, write_sampled
from pipeline.classifiers.settings import ClassifierSettings
from pipeline.figures import write_figures
from pipeline.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.records import Dialogues
from pipeline.tables import dialogues_in
from pipeline.training.loop import Run

from .compute import device
from .trained import save_trained


def settings_of(stage: Stage) -> tuple[ClassifierSettings, int]:
    return stage.setting(f"classifiers.{stage.name}", ClassifierSettings), stage.setting(
        "seed", int
    )


def train_and_dev(stage: Stage) -> tuple[Dialogues, Dialogues]:
    return dialogues_in(stage.input("train.parquet")), dialogues_in(stage.input("dev.parquet"))


def train_classifier(stage: Stage, lessons: Lessons) -> None:
    settings, seed = settings_of(stage)
    run = Run(stage.name, settings.training, seed, stage.work, Worker.start(device(stage)))
    classifier, curve = fit(lessons, settings, run)
    save_trained(stage, classifier.save, curve, run)
    folder = stage.output_folder(stage.name)
    if lessons.sampled:
        write_sampled(folder / SAMPLED, lessons.sampled)
    write_figures(folder / "cross_validation.json", cross_validate(lessons, settings, run))
