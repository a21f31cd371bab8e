"""What the three classifier stages have in common."""

from pipeline.classifiers.fitting import Task, cross_validate, fit
from pipeline.classifiers.model import Classifier
from pipeline.classifiers.sampled import SAMPLED, write_sampled
from pipeline.classifiers.settings import CLASSIFIER_SETTINGS, ClassifierSettings
from pipeline.engine.training.curves import write_curve
from pipeline.json_files import write_json, write_rounded_json
from pipeline.project.stage import Stage

from .trained import start_run, write_provenance

_NO_CURVE = "step,split,loss\n"


def settings_of(stage: Stage) -> tuple[ClassifierSettings, int]:
    kind = CLASSIFIER_SETTINGS[stage.name]
    return stage.setting(f"classifiers.{stage.name}", kind), stage.setting("seed", int)


def train_classifier(stage: Stage, task: Task) -> None:
    (settings, seed), folder = settings_of(stage), stage.outputs.classifier(stage.name)
    run = start_run(stage, stage.name, settings.training, seed)
    classifier, curve = fit(task, settings, run)
    classifier.save(folder)
    write_curve(stage.outputs.curve(stage.name), curve)
    write_provenance(stage, stage.name, folder, run)
    if task.sampled:
        write_sampled(folder / SAMPLED, task.sampled)
    write_rounded_json(folder / "cross_validation.json", cross_validate(task, settings, run))


def keep_untrained(stage: Stage, classifier: Classifier) -> None:
    (settings, seed), folder = settings_of(stage), stage.outputs.classifier(stage.name)
    classifier.save(folder)
    stage.outputs.curve(stage.name).write_text(_NO_CURVE)
    write_provenance(
        stage, stage.name, folder, start_run(stage, stage.name, settings.training, seed)
    )
    write_json(folder / "cross_validation.json", [])


def train_nothing(stage: Stage, reason: str) -> None:
    """DVC has no optional outputs."""
    stage.outputs.classifier(stage.name, "absent.txt").write_text(f"No model: {reason}.\n")
    stage.outputs.curve(stage.name).write_text(_NO_CURVE)
    for path in (stage.outputs.provenance, stage.outputs.commit):
        write_json(path(stage.name), None)
