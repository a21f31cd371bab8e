"""Score the classifiers on the test data, which no training stage reads."""

from typing import Any

from pipeline.classifiers.judge import judge_figures, sample_pairs
from pipeline.classifiers.model import Classifier
from pipeline.classifiers.persona import persona_figures
from pipeline.classifiers.settings import ClassifierTests
from pipeline.engine.modeling.devices import Worker
from pipeline.engine.modeling.folder import holds_model
from pipeline.json_files import read_json, write_json
from pipeline.project.stage import Stage
from pipeline.ranking.relevance.matcher import Matcher
from pipeline.ranking.relevance.training import relevance_figures
from pipeline.records import JudgedPair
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
    tests: dict[str, Any] = {
        "persona": lambda model: persona_figures(model, test, sizes.persona, seed, worker),
        "relevance": lambda model: relevance_figures(model, test, sizes.relevance, seed, worker),
        "judge": lambda model: judge_figures(model, pairs, worker),
    }
    figures = {
        name: figures_of((Matcher if name == "relevance" else Classifier).load(folder))
        | {"cross_validation": read_json(folder / "cross_validation.json")}
        for name, figures_of in tests.items()
        if holds_model(folder := stage.inputs.classifier(name))
    }
    write_json(stage.outputs.classifier_tests(), figures)
