"""Train the consistency judge, if the run has pairs for it."""

from pipeline.classifiers.judge import judge_lessons
from pipeline.project.stage import Stage
from pipeline.records import JudgedPair
from pipeline.tables import read_records

from .classifier import settings_of, train_classifier
from .trained import save_nothing


def run(stage: Stage) -> None:
    if pairs := list(read_records(stage.input("train.parquet"), JudgedPair)):
        train_classifier(stage, judge_lessons(pairs, *settings_of(stage)))
    else:
        save_nothing(stage, "sources.files has no judge_train")
