"""Score the classifiers on the test data, which no training stage reads."""

import json
from typing import Any

from pipeline.classifiers.judge import judge_figures, sample_pairs
from pipeline.classifiers.matcher import Matcher
from pipeline.classifiers.model import Classifier
from pipeline.classifiers.persona import persona_figures
from pipeline.classifiers.relevance import relevance_figures
from pipeline.classifiers.settings import ClassifierTests
from pipeline.figures import read_figures
from pipeline.modeling.devices import Worker
from pipeline.modeling.folder import holds_model
from pipeline.project.stage import Stage
from pipeline.records import JudgedPair
from pipeline.tables import dialogues_in, read_records

from .compute import device


def run(stage: Stage) -> None:
    sizes, seed = stage.setting("classifiers.tests", ClassifierTests), stage.setting("seed", int)
    worker, test = Worker.start(device(stage)), dialogues_in(stage.input("labelled"))
    pairs = sample_pairs(list(read_records(stage.input("pairs"), JudgedPair)), sizes.judge, seed)
    tests: dict[str, Any] = {
        "persona": lambda model: persona_figures(model, test, sizes.persona, seed, worker),
        "relevance": lambda model: relevance_figures(model, test, sizes.relevance, seed, worker),
        "judge": lambda model: judge_figures(model, pairs, worker),
    }
    figures = {
        name: figures_of((Matcher if name == "relevance" else Classifier).load(folder))
        | {"cross_validation": read_figures(folder / "cross_validation.json")}
        for name, figures_of in tests.items()
        if holds_model(folder := stage.input(name))
    }
    stage.output("classifier_tests.json").write_text(json.dumps(figures))
