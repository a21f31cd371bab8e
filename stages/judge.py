"""Train the consistency judge."""

from pipeline.classifiers.judge import judge_lessons
from pipeline.corpus.pairs import read_pairs
from pipeline.project.origins import fetched
from pipeline.project.stage import Stage

from .classifier import settings_of, train_classifier


def run(stage: Stage) -> None:
    settings, seed = settings_of(stage)
    path = fetched(stage.input("judge_train").parent)["judge_train"]
    train_classifier(stage, judge_lessons(read_pairs(path, settings.max_examples), settings, seed))
