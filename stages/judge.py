"""Train the consistency judge, or take a stock NLI model as it is."""

from pipeline.classifiers.judge import Judge
from pipeline.classifiers.judge_training import FEWEST_PAIRS, judge_task
from pipeline.classifiers.nli_head import nli_rows
from pipeline.engine.modeling.backbone import Backbone
from pipeline.project.stage import Stage
from pipeline.records import CorpusPair, JudgedPair
from pipeline.tables import read_records

from .classifier import keep_untrained, settings_of, train_classifier, train_nothing


def run(stage: Stage) -> None:
    (settings, seed), path = settings_of(stage), stage.inputs.pairs
    pairs, turns = (list(read_records(path(name), JudgedPair)) for name in ("train", "turns"))
    corpus, given = list(read_records(path("corpus"), CorpusPair)), len(pairs) + len(turns)
    if given < FEWEST_PAIRS and nli_rows(settings.backbone):
        print(
            f"The judge is {settings.backbone.name} as it comes: "
            f"fine-tuning takes {FEWEST_PAIRS} pairs, and there are {given}."
        )
        backbone = Backbone.start(settings.backbone, "classifier", list)
        keep_untrained(stage, Judge.start(backbone, settings.lengths, settings, will_train=False))
    elif pairs or nli_rows(settings.backbone):
        train_classifier(stage, judge_task(pairs, settings, seed, turns, corpus))
    else:
        reason = f"sources.files has no judge_train, and {settings.backbone.name} has no NLI head"
        print(f"There is no judge: {reason}.")
        train_nothing(stage, reason)
