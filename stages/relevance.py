"""Train the relevance classifier."""

from pipeline.project.stage import Stage
from pipeline.ranking.relevance.training import relevance_task
from pipeline.tables import dialogues_in

from .classifier import settings_of, train_classifier


def run(stage: Stage) -> None:
    train, dev = (dialogues_in(stage.inputs.filtered(split)) for split in ("train", "dev"))
    train_classifier(stage, relevance_task(train, dev, *settings_of(stage)))
