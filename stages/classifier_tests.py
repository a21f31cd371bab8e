"""Score the three classifiers on the test data, which no training stage reads."""

import json

from pipeline.classifiers.judge import judge_figures
from pipeline.classifiers.model import Classifier
from pipeline.classifiers.persona import persona_figures
from pipeline.classifiers.relevance import relevance_figures
from pipeline.classifiers.settings import ClassifierTests
from pipeline.corpus.pairs import read_pairs
from pipeline.figures import read_figures
from pipeline.modeling.devices import Worker
from pipeline.project.origins import fetched
from pipeline.project.stage import Stage
from pipeline.tables import dialogues_in

from .compute import device


def run(stage: Stage) -> None:
    sizes, seed = stage.setting("classifiers.tests", ClassifierTests), stage.setting("seed", int)
    worker, test = Worker.start(device(stage)), dialogues_in(stage.input("test.parquet"))
    pairs = read_pairs(fetched(stage.input("judge_test").parent)["judge_test"], sizes.judge)
    persona, relevance, judge = (
        Classifier.load(stage.input(name)) for name in ("persona", "relevance", "judge")
    )
    figures = {
        "persona": persona_figures(persona, test, sizes.persona, seed, worker),
        "relevance": relevance_figures(relevance, test, sizes.relevance, seed, worker),
        "judge": judge_figures(judge, pairs, worker),
    }
    for name, own in figures.items():
        own["cross_validation"] = read_figures(stage.input(name) / "cross_validation.json")
    stage.output("classifier_tests.json").write_text(json.dumps(figures))
