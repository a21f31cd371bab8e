"""Train the relevance classifier."""

from pipeline.classifiers.relevance import relevance_lessons
from pipeline.project.stage import Stage

from .classifier import settings_of, train_and_dev, train_classifier


def run(stage: Stage) -> None:
    train_classifier(stage, relevance_lessons(*train_and_dev(stage), *settings_of(stage)))
