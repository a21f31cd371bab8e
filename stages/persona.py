"""Train and test the persona classifier."""

from pipeline.classifiers.persona import train_persona
from pipeline.project.stage import Stage

from .classifier import prepare, save, splits


def run(stage: Stage) -> None:
    save(stage, train_persona(splits(stage), *prepare(stage)))
