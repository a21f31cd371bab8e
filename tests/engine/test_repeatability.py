"""On two threads, every model trains to the same weights each time."""

from dataclasses import replace

import pytest
import torch

from benchmarks.gpu import made_up_dialogues
from pipeline.classifiers.fitting import fit
from pipeline.classifiers.judge_training import judge_task
from pipeline.classifiers.persona import persona_task
from pipeline.classifiers.settings import ClassifierSettings
from pipeline.engine.modeling.settings import BackboneSettings, Shape
from pipeline.engine.training.loop import Run
from pipeline.engine.training.settings import TrainingSettings
from pipeline.generators.fine_tuning import fine_tune, start_generator
from pipeline.generators.settings import GeneratorSettings
from pipeline.lexicon.words import find_words
from pipeline.ranking.relevance.training import relevance_task
from pipeline.records import VERDICTS, JudgedPair
from tests.models import CPU, LENGTHS, ROWS

# Large enough that torch shares an operation out among threads.
DIALOGUES = made_up_dialogues(32, 8, 8, 6)
BACKBONE = BackboneSettings("scratch", shape=Shape(1, 64, 2, 1200))
TRAINING = TrainingSettings(1, 16, 0.002, 2, evaluations=1, dropout=0.1)
CLASSIFIER = ClassifierSettings(BACKBONE, TRAINING, 200)


@pytest.fixture(autouse=True)
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    torch.use_deterministic_algorithms(False)  # as a new process starts
    yield
    torch.set_num_threads(before)


def trained(name, run):
    train, dev = (lambda: DIALOGUES), (lambda: DIALOGUES[:4])
    turns = [turn.text for dialogue in DIALOGUES for turn in dialogue.turns]
    if name in ROWS:
        shared = GeneratorSettings(BACKBONE, "layer", LENGTHS, TRAINING)
        model = start_generator(train, shared, LENGTHS, ROWS[name], 0)
        negatives = {word: turns[0].split() for turn in turns for word in turn.split()}
        fine_tune(model, train, dev, negatives, lambda text: find_words(text, "en"), run)
        return model
    if name == "judge":
        pairs = [JudgedPair(text, turns[n - 1], VERDICTS[n % 3]) for n, text in enumerate(turns)]
        task = judge_task(pairs, CLASSIFIER, 0)
        return fit(task, CLASSIFIER, replace(run, settings=replace(TRAINING, batch_size=96)))[0]
    task = {"persona": persona_task, "relevance": relevance_task}[name](train, dev, CLASSIFIER, 0)
    return fit(task, CLASSIFIER, run)[0]


@pytest.mark.parametrize(
    "name",
    [
        *("persona", "relevance", "judge"),
        *("bipersona", "bpdg", "bpdg_max", "transformer", "mle_ul", "ttransfo_p", "s2s"),
    ],
)
def test_two_runs_give_the_same_weights(name, tmp_path_factory):
    runs = (Run(name, TRAINING, 0, tmp_path_factory.mktemp(name), CPU) for _ in range(2))
    torch.testing.assert_close(*(trained(name, run).state_dict() for run in runs), rtol=0, atol=0)
