"""Write the report: one page, and its Markdown twin."""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pipeline.evaluation.scores import parse_scores
from pipeline.json_files import read_json
from pipeline.project.layout import DAG, Layout
from pipeline.project.params import read_yaml
from pipeline.project.stage import Stage
from pipeline.project.systems import RunSettings, generator_name, rows_of_run
from pipeline.records import Exchange, Generation, Language
from pipeline.reporting.markdown import render_markdown
from pipeline.reporting.page import render_page
from pipeline.reporting.report import prepare_report
from pipeline.reporting.run import FinishedRun, ShownReply
from pipeline.reporting.sections.contexts import choose_contexts
from pipeline.sets import TEST_SETS, read_sets
from pipeline.tables import read_generations


def run(stage: Stage) -> None:
    chosen = stage.setting("run", RunSettings)
    summary, details, card, provenance = (
        read_json(stage.inputs.results(f"{name}.json"))
        for name in ("summary", "details", "card", "provenance")
    )
    candidate_files = {
        row.name: stage.inputs.scored(row.generator, row.system.search.file)
        for row in rows_of_run(stage.setting)
        if row.seed == chosen.seeds[0]
    }
    sets = read_sets(stage.inputs.sets(), TEST_SETS)
    shown = choose_contexts(sets, len(candidate_files))
    finished = FinishedRun(
        preset=stage.setting("preset", str),
        language=stage.setting("language", Language),
        systems=list(candidate_files),
        seeds=chosen.seeds,
        summary=summary,
        details=details,
        card=card,
        provenance=provenance,
        stages=read_yaml(DAG)["stages"],
        curves=_curves(stage.inputs, chosen, details["classifiers"]),
        sets=sets,
        shown=shown,
        answers=_answers(candidate_files, stage.inputs, shown, chosen.seeds[0]),
    )
    report = prepare_report(finished)
    stage.outputs.results("report.html").write_text(render_page(report), "utf-8", newline="\n")
    stage.outputs.results("report.md").write_text(render_markdown(report), "utf-8", newline="\n")


def _curves(
    paths: Layout, chosen: RunSettings, classifiers: Sequence[str]
) -> dict[str, list[list[dict[str, str]]]]:
    files = {
        system: [paths.generator_curve(generator_name(system, seed)) for seed in chosen.seeds]
        for system in chosen.systems
    } | {f"{name} classifier": [paths.curve(name)] for name in classifiers}
    curves = {
        model: [list(csv.DictReader(path.read_text().splitlines())) for path in own]
        for model, own in files.items()
    }
    return {model: own for model, own in curves.items() if all(own)}  # a stock judge has none


def _answers(
    candidate_files: dict[str, Path], paths: Layout, shown: Sequence[Exchange], seed: int
) -> dict[str, dict[str, ShownReply]]:
    ids = {exchange.id for exchange in shown}

    @cache  # variants share a file
    def generations(path: Path) -> dict[str, Generation]:
        return {g.exchange: g for g in read_generations(path) if g.exchange in ids}

    answers = {}
    for system, candidates in candidate_files.items():
        path = paths.scores(system)
        scores = parse_scores(path.read_bytes(), str(path))
        answered = scores[scores["set"].isin(TEST_SETS) & (scores["seed"] == seed)]
        rows = answered[answered["id"].isin(ids)].to_dict("records")
        answers[system] = {r["id"]: ShownReply(generations(candidates)[r["id"]], r) for r in rows}
    return answers
