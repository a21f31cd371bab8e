"""Train the persona classifier, unless the settings leave it out."""

from pipeline.classifiers.persona import persona_task
from pipeline.project.stage import Stage
from pipeline.tables import dialogues_in

from .classifier import settings_of, train_classifier, train_nothing


def run(stage: Stage) -> None:
    train, dev = (dialogues_in(stage.inputs.labelled(split)) for split in ("train", "dev"))
    if not stage.setting("classifiers.persona", dict | None):
        train_nothing(stage, "classifiers.persona is null")
    elif all(e.reply.presence == "none" for dialogue in train() for e in dialogue.exchanges()):
        print(
            "No training reply mentions a profile, so there is no persona classifier and no bpacc."
        )
        train_nothing(stage, "no training reply mentions a profile")
    else:
        train_classifier(stage, persona_task(train, dev, *settings_of(stage)))
