"""Score every reply, and sum the scores up for each system."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Any

import pandas as pd

from pipeline.corpus.splits import SPLITS
from pipeline.evaluation.calibration import Calibration, headlines, judge_threshold, with_threshold
from pipeline.evaluation.digests import reply_digests, set_digest
from pipeline.evaluation.names import describe_withheld
from pipeline.evaluation.scores import score_likelihoods, score_replies, write_scores
from pipeline.evaluation.settings import MetricSettings
from pipeline.evaluation.summary import summarise
from pipeline.evaluation.withholding import withheld_metrics
from pipeline.files import sha256_of
from pipeline.interview.questions import Interview
from pipeline.interview.scorer import score_answers
from pipeline.json_files import read_json, write_json, write_rounded_json
from pipeline.presence.decision import label
from pipeline.presence.labelling import finder_maker
from pipeline.presence.settings import LabelSettings
from pipeline.project.fingerprint import package_fingerprint
from pipeline.project.provenance import commit_of, made_by, present_commit
from pipeline.project.source_settings import SourceSettings
from pipeline.project.stage import Stage
from pipeline.project.systems import HUMAN, WHOLE_LIKELIHOODS, System, rows_of_run
from pipeline.records import Exchange, Language, Likelihood, Presence
from pipeline.sets import INTERVIEWS, WHOLE, read_sets, read_tests, union
from pipeline.tables import read_records, read_replies

Generators = dict[str, dict[int, str]]  # for each system and seed, its generator


def run(stage: Stage) -> None:
    inputs, results = stage.inputs, stage.outputs.results
    settings, threshold = stage.setting("metrics", MetricSettings), _threshold(stage)
    generators: Generators = {}
    for row in rows_of_run(stage.setting):
        generators.setdefault(row.name, {})[row.seed] = row.generator
    classifiers = with_threshold(read_json(inputs.classifier_tests()), threshold)
    withheld = withheld_metrics(classifiers)
    summary, systems = _score(stage, generators, threshold, withheld, settings.resamples)
    for line in describe_withheld(withheld):
        print(line)
    details = read_json(inputs.sources()) | {
        "systems": systems,
        "generators": generators,
        "selection": {
            name: {
                seed: read_json(inputs.replies(key, f"{name}.json")) for seed, key in own.items()
            }
            for name, own in generators.items()
        },
        "classifiers": classifiers,
        "withheld": withheld,
        "interview": {
            "scorer": package_fingerprint(stage.module, "pipeline/interview/"),
            "coverage": {name: own.coverage for name, own in _interviews(stage).items()},
        },
        "labeller": {
            "train": sha256_of(inputs.labelled("train")),
            "settings": stage.setting("label", dict),
        },
    }
    trained = [*classifiers, *(name for own in generators.values() for name in own.values())]
    models = {name: read_json(inputs.provenance(name)) | commit_of(name, stage) for name in trained}
    judge = models["judge"]["weights"] if "judge" in models else None

    write_rounded_json(results("summary.json"), summary)
    write_rounded_json(results("classifiers.json"), headlines(classifiers))
    write_rounded_json(results("details.json"), details)
    write_json(results("provenance.json"), made_by(stage) | present_commit() | {"models": models})
    language = stage.setting("language", Language)
    Calibration(language, threshold, judge, withheld=withheld).write(stage.outputs.calibration())


def _interviews(stage: Stage) -> dict[str, Interview]:
    paths = {name: stage.inputs.sets(f"{name}.json") for name in INTERVIEWS}
    return {name: Interview.read(path) for name, path in paths.items() if path.exists()}


def _threshold(stage: Stage) -> float | None:
    dev = {e.id for e in read_sets(stage.inputs.sets(), ["calibration"])["calibration"]}
    human = read_replies(stage.inputs.measured(f"{HUMAN}.parquet"))
    rate = stage.setting("metrics", MetricSettings).human_contradiction_rate
    return judge_threshold((reply for reply in human if reply.exchange in dev), rate)


def _score(
    stage: Stage,
    generators: Generators,
    threshold: float | None,
    withheld: Collection[str],
    resamples: int,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Write each system's scores; return its values and its details."""
    language, seed = stage.setting("language", Language), stage.setting("seed", int)
    inputs, label_of = stage.inputs, _labeller(stage)
    questions, interviews = read_sets(inputs.sets(), INTERVIEWS), _interviews(stage)
    others = read_sets(inputs.sets(), [WHOLE]) | questions
    other_digests = {name: set_digest(own) for name, own in others.items()}
    by_reply = reply_digests(union(read_tests(inputs.sets()) | others))
    is_private = stage.setting("sources", SourceSettings).is_private

    @cache
    def tests(replies: int | None) -> tuple[Mapping[str, list[Exchange]], dict[str, str]]:
        sets = read_tests(inputs.sets(), replies)
        return sets, {key: set_digest(own) for key, own in sets.items()} | other_digests

    summary, systems = {}, {}
    for name, keys in (generators | {HUMAN: {0: "."}}).items():
        system = None if name == HUMAN else stage.setting(f"systems.{name}", System)
        (sets, digests), tables = tests(system and system.replies), []
        for training_seed, key in keys.items():
            replies = read_replies(inputs.measured(key, f"{name}.parquet"))
            own = [score_replies(replies, sets, threshold, language, label_of, withheld)]
            # A variant has no model of its own, and a bot that runs elsewhere no likelihoods.
            likelihoods = inputs.scored(key, WHOLE_LIKELIHOODS)
            if system and not system.generator and likelihoods.exists():
                own.append(score_likelihoods(read_records(likelihoods, Likelihood), WHOLE))
            if system and not system.force:
                answers = list(read_replies(inputs.replies(key, f"{name}.parquet")))
                own += [score_answers(answers, questions[n], interviews[n], n) for n in questions]
            tables.append(pd.concat(own, ignore_index=True).assign(seed=training_seed))
        scores = pd.concat(tables, ignore_index=True).drop(columns=[] if system else "cut")
        summary[name], details = summarise(scores, language, resamples, seed)
        systems[name] = {key: own | {"digest": digests[key]} for key, own in details.items()}
        if is_private or name == HUMAN:  # a model can repeat what it learnt, or a profile
            scores = scores.drop(columns="reply")
        write_scores(stage.outputs.scores(name), scores.assign(digest=scores["id"].map(by_reply)))
    return summary, systems


def _labeller(stage: Stage) -> Callable[[str, Exchange], Presence]:
    files = {split: stage.inputs.labelled(split) for split in SPLITS}
    settings = stage.setting("label", LabelSettings)
    finder = finder_maker(files, stage.setting("language", Language), settings)()
    return lambda text, exchange: label(text, exchange.robot, exchange.user, finder)[0]
