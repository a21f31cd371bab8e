"""Score the classifiers on the test data, which no training stage reads."""

from typing import Any

from pipeline.classifiers.judge import Judge
from pipeline.classifiers.judge_figures import judge_figures
from pipeline.classifiers.judge_training import sample_pairs
from pipeline.classifiers.model import Classifier
from pipeline.classifiers.persona import persona_figures
from pipeline.classifiers.settings import ClassifierTests
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.modeling.folder import holds_model
from pipeline.json_files import read_json, write_json
from pipeline.project.stage import Stage
from pipeline.ranking.relevance.scoring import load_relevance
from pipeline.ranking.relevance.training import relevance_figures
from pipeline.records import JudgedChat, JudgedPair
from pipeline.tables import dialogues_in, read_records


def run(stage: Stage) -> None:
    sizes, seed = stage.setting("classifiers.tests", ClassifierTests), stage.setting("seed", int)
    worker, test = (
        Worker.join(stage.compute.device, stage.name),
        dialogues_in(stage.inputs.labelled("test")),
    )
    pairs = sample_pairs(
        list(read_records(stage.inputs.pairs("test"), JudgedPair)), sizes.judge, seed
    )
    chats = list(read_records(stage.inputs.pairs("turns_test"), JudgedChat))
    tests: dict[str, Any] = {
        "persona": lambda at: persona_figures(
            Classifier.load(at), test, sizes.persona, seed, worker
        ),
        "relevance": lambda at: relevance_figures(
            load_relevance(at), test, sizes.relevance, seed, worker
        ),
        "judge": lambda at: judge_figures(Judge.load(at), pairs, chats, worker),
    }
    figures = {
        name: figures_of(folder) | {"cross_validation": read_json(folder / "cross_validation.json")}
        for name, figures_of in tests.items()
        if holds_model(folder := stage.inputs.classifier(name))
    }
    write_json(stage.outputs.classifier_tests(), figures)
