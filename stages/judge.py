"""Train and test the consistency judge."""

from pipeline.classifiers.judge import train_judge
from pipeline.corpus.pairs import read_pairs
from pipeline.project.origins import fetched
from pipeline.project.stage import Stage

from .classifier import prepare, save


def run(stage: Stage) -> None:
    settings, training = prepare(stage)
    files = fetched(stage.input("judge"))
    pairs = read_pairs(files["judge_train"], settings.max_train_examples)
    test = read_pairs(files["judge_test"], settings.max_test_examples)
    save(stage, train_judge(pairs, test, settings, training))
