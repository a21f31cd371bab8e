"""Train the consistency judge, if the run has pairs for it."""

from pipeline.classifiers.judge import judge_task
from pipeline.project.stage import Stage
from pipeline.records import JudgedPair
from pipeline.tables import read_records

from .classifier import settings_of, train_classifier, train_nothing


def run(stage: Stage) -> None:
    if pairs := list(read_records(stage.inputs.pairs("train"), JudgedPair)):
        train_classifier(stage, judge_task(pairs, *settings_of(stage)))
    else:
        train_nothing(stage, "sources.files has no judge_train")
