"""Train the persona classifier, unless the settings leave it out."""

from pipeline.classifiers.persona import persona_lessons
from pipeline.project.stage import Stage

from .classifier import settings_of, train_and_dev, train_classifier
from .trained import save_nothing


def run(stage: Stage) -> None:
    if stage.setting("classifiers.persona", dict | None):
        train_classifier(stage, persona_lessons(*train_and_dev(stage), *settings_of(stage)))
    else:
        save_nothing(stage, "classifiers.persona is null")
