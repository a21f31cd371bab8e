"""Score every reply, and sum the scores up for each system."""

import json
from statistics import fmean
from typing import Any

import pandas as pd

from pipeline.evaluation.scores import score_replies, write_scores
from pipeline.evaluation.settings import MetricSettings
from pipeline.evaluation.summary import summarise
from pipeline.evaluation.verdicts import calibrate, is_contradicted
from pipeline.figures import read_figures, write_figures
from pipeline.project.provenance import made_by
from pipeline.project.stage import Stage
from pipeline.project.systems import HUMAN, RunSettings, System, running_rows
from pipeline.records import Language
from pipeline.sets import TEST_SETS, read_sets
from pipeline.tables import read_replies

_HEADLINES = {
    "persona": ["accuracy"],
    "relevance": ["accuracy", "hits_at_1"],
    "judge": ["accuracy"],
}


def run(stage: Stage) -> None:
    settings, language = (
        stage.setting("metrics", MetricSettings),
        stage.setting("language", Language),
    )
    measured, sets = stage.input("measured"), read_sets(stage.input("sets"), TEST_SETS)
    threshold, classifiers = _classifier_figures(stage, settings)
    generators = _generators(stage)
    files = {
        name: {seed: measured / folder / f"{name}.parquet" for seed, folder in folders.items()}
        for name, folders in generators.items()
    } | {HUMAN: {0: measured / f"{HUMAN}.parquet"}}

    summary, systems = {}, {}
    for name, by_seed in files.items():
        scores = pd.concat(
            score_replies(read_replies(path), sets, threshold, language).assign(seed=seed)
            for seed, path in by_seed.items()
        )
        summary[name], systems[name] = summarise(
            scores, language, settings.resamples, stage.setting("seed", int)
        )
        published = scores.drop(columns="reply") if name == HUMAN else scores  # no corpus text
        write_scores(stage.output_folder("scores") / f"{name}.jsonl", published)

    selection = {
        name: {
            seed: read_figures(stage.input("replies") / folder / f"{name}.json")
            for seed, folder in folders.items()
        }
        for name, folders in generators.items()
    }
    headlines = {c: {key: classifiers[c][key] for key in keys} for c, keys in _HEADLINES.items()}
    details = {"systems": systems, "selection": selection, "classifiers": classifiers}
    write_figures(stage.output("summary.json"), summary)
    _write_provenance(stage, generators)
    write_figures(stage.output("classifiers.json"), headlines)
    write_figures(stage.output("details.json"), read_figures(stage.input("sources.json")) | details)


def _write_provenance(stage: Stage, generators: dict[str, dict[int, str]]) -> None:
    names = [*_HEADLINES, *(name for by_seed in generators.values() for name in by_seed.values())]
    models = {name: read_figures(stage.input("provenance") / f"{name}.json") for name in names}
    text = json.dumps(made_by(stage) | {"models": models}, indent=2)
    stage.output("provenance.json").write_text(text + "\n")


def _generators(stage: Stage) -> dict[str, dict[int, str]]:
    """For each system and seed, its generator. From the settings: a folder may hold other runs."""
    chosen = stage.setting("run", RunSettings)
    return {
        name: {seed: f"{system}-{seed}" for seed in chosen.seeds}
        for system in chosen.systems
        for name in running_rows(system, stage.setting(f"systems.{system}", System).variants)
    }


def _classifier_figures(stage: Stage, settings: MetricSettings) -> tuple[float, dict[str, Any]]:
    """The judge's threshold, and each classifier's figures on its test."""
    figures = read_figures(stage.input("classifier_tests.json"))
    dev = {e.id for e in read_sets(stage.input("sets"), ["calibration"])["calibration"]}
    human = [
        (reply.entailment or 0.0, reply.contradiction or 0.0)
        for reply in read_replies(stage.input("measured") / f"{HUMAN}.parquet")
        if reply.exchange in dev
    ]
    threshold = calibrate(human, settings.human_contradiction_rate)
    contradictions = figures["judge"].pop("contradictions")
    figures["judge"] |= {
        "threshold": threshold,
        "contradictions_caught": fmean(is_contradicted(e, c, threshold) for e, c in contradictions),
    }
    return threshold, figures
