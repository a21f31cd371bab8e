"""Train the persona classifier, unless the settings leave it out."""

from pipeline.classifiers.persona import persona_task
from pipeline.project.stage import Stage
from pipeline.tables import dialogues_in

from .classifier import settings_of, train_classifier, train_nothing


def run(stage: Stage) -> None:
    if stage.setting("classifiers.persona", dict | None):
        train, dev = (dialogues_in(stage.inputs.labelled(split)) for split in ("train", "dev"))
        train_classifier(stage, persona_task(train, dev, *settings_of(stage)))
    else:
        train_nothing(stage, "classifiers.persona is null")
