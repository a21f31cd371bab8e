"""Train the relevance classifier."""

from pipeline.classifiers.settings import RelevanceSettings
from pipeline.project.stage import Stage
from pipeline.ranking.relevance.training import joint_task, relevance_task
from pipeline.tables import dialogues_in

from .classifier import settings_of, train_classifier


def run(stage: Stage) -> None:
    train, dev = (dialogues_in(stage.inputs.filtered(split)) for split in ("train", "dev"))
    is_joint = stage.setting("classifiers.relevance", RelevanceSettings).model == "joint"
    task = joint_task if is_joint else relevance_task
    train_classifier(stage, task(train, dev, *settings_of(stage)))
