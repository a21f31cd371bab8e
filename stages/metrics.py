"""Score every reply, and sum the scores up for each system."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd

from pipeline.corpus.splits import SPLITS
from pipeline.evaluation.calibration import Calibration, headlines, judge_threshold, with_threshold
from pipeline.evaluation.digests import set_digest
from pipeline.evaluation.scores import score_likelihoods, score_replies, write_scores
from pipeline.evaluation.settings import MetricSettings
from pipeline.evaluation.summary import summarise
from pipeline.figures import read_figures, write_figures
from pipeline.files import sha256_of
from pipeline.presence.decision import label
from pipeline.presence.labelling import finder_maker
from pipeline.presence.settings import LabelSettings
from pipeline.project.provenance import made_by
from pipeline.project.stage import Stage
from pipeline.project.systems import HUMAN, WHOLE_LIKELIHOODS, rows_of_run
from pipeline.records import Exchange, Language, Likelihood, Presence
from pipeline.sets import WHOLE, read_sets, read_tests
from pipeline.tables import read_records, read_replies

Generators = dict[str, dict[int, str]]  # for each system and seed, its generator


def run(stage: Stage) -> None:
    settings = stage.setting("metrics", MetricSettings)
    generators, threshold = _generators(stage), _threshold(stage, settings)
    summary, systems = _score(stage, generators, threshold, settings)
    classifiers = with_threshold(read_figures(stage.input("classifier_tests.json")), threshold)
    selection = {
        name: {
            seed: read_figures(stage.input("replies") / folder / f"{name}.json")
            for seed, folder in folders.items()
        }
        for name, folders in generators.items()
    }
    details = read_figures(stage.input("sources.json")) | {
        "systems": systems,
        "generators": generators,
        "selection": selection,
        "classifiers": classifiers,
        "labeller": {
            "train": sha256_of(stage.input("labelled") / "train.parquet"),
            "settings": stage.setting("label", dict),
        },
    }
    trained = [*classifiers, *(name for own in generators.values() for name in own.values())]
    models = {name: read_figures(stage.input("provenance") / f"{name}.json") for name in trained}
    judge = models["judge"]["weights"] if "judge" in models else None

    write_figures(stage.output("summary.json"), summary)
    write_figures(stage.output("classifiers.json"), headlines(classifiers))
    write_figures(stage.output("details.json"), details)
    provenance = json.dumps(made_by(stage) | {"models": models}, indent=2)  # unrounded
    stage.output("provenance.json").write_text(provenance + "\n")
    calibration = Calibration(stage.setting("language", Language), threshold, judge)
    calibration.write(stage.output("calibration.json"))


def _generators(stage: Stage) -> Generators:
    generators: Generators = {}
    for row in rows_of_run(stage.setting):
        generators.setdefault(row.name, {})[row.seed] = row.generator
    return generators


def _threshold(stage: Stage, settings: MetricSettings) -> float | None:
    dev = {e.id for e in read_sets(stage.input("sets"), ["calibration"])["calibration"]}
    human = read_replies(stage.input("measured") / f"{HUMAN}.parquet")
    on_dev = (reply for reply in human if reply.exchange in dev)
    return judge_threshold(on_dev, settings.human_contradiction_rate)


def _score(
    stage: Stage, generators: Generators, threshold: float | None, settings: MetricSettings
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Write each system's scores; return its values and its details."""
    language, seed = stage.setting("language", Language), stage.setting("seed", int)
    label_of, parts = (
        _labeller(stage),
        {row.name: row.replies for row in rows_of_run(stage.setting)},
    )
    tests = cache(lambda replies: read_tests(stage.input("sets"), replies))
    whole_digest = set_digest(read_sets(stage.input("sets"), [WHOLE])[WHOLE])
    summary, systems = {}, {}
    for name, folders in (generators | {HUMAN: {0: "."}}).items():
        sets, tables = tests(parts.get(name)), []
        for training_seed, folder in folders.items():
            replies = read_replies(stage.input("measured") / folder / f"{name}.parquet")
            own = [score_replies(replies, sets, threshold, language, label_of)]
            if name in stage.setting("run.systems", list):  # a variant has no model of its own
                whole = read_records(stage.input("scored") / folder / WHOLE_LIKELIHOODS, Likelihood)
                own.append(score_likelihoods(whole, WHOLE))
            tables.append(pd.concat(own, ignore_index=True).assign(seed=training_seed))
        scores = pd.concat(tables, ignore_index=True)
        summary[name], details = summarise(scores, language, settings.resamples, seed)
        digests = {key: set_digest(members) for key, members in sets.items()} | {
            WHOLE: whole_digest
        }
        systems[name] = {key: own | {"digest": digests[key]} for key, own in details.items()}
        published = scores.drop(columns="reply") if name == HUMAN else scores  # no corpus text
        write_scores(stage.output_folder("scores") / f"{name}.jsonl", published)
    return summary, systems


def _labeller(stage: Stage) -> Callable[[str, Exchange], Presence]:
    files = {split: stage.input("labelled") / f"{split}.parquet" for split in SPLITS}
    settings = stage.setting("label", LabelSettings)
    finder = finder_maker(files, stage.setting("language", Language), settings)()
    return lambda text, exchange: label(text, exchange.robot, exchange.user, finder)[0]
