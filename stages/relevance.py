"""Train and test the relevance classifier."""

from pipeline.classifiers.relevance import train_relevance
from pipeline.project.stage import Stage

from .classifier import prepare, save, splits


def run(stage: Stage) -> None:
    save(stage, train_relevance(splits(stage), *prepare(stage)))
