"""Write the report: one page, and its Markdown twin."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from pipeline.evaluation.scores import parse_scores
from pipeline.generators.families import AnyModelSettings
from pipeline.generators.prompt import in_language
from pipeline.interview.questions import Interview
from pipeline.json_files import read_json
from pipeline.project.layout import DAG, Layout
from pipeline.project.params import read_yaml
from pipeline.project.schema import SECTIONS
from pipeline.project.source_settings import SourceSettings
from pipeline.project.stage import Stage
from pipeline.project.systems import Row, RunSettings, generator_name, rows_of_run
from pipeline.records import Exchange, Generation
from pipeline.reporting.markdown import render_markdown
from pipeline.reporting.page import render_page
from pipeline.reporting.report import prepare_report
from pipeline.reporting.run import FinishedRun
from pipeline.reporting.sections.contexts import choose_contexts
from pipeline.sets import INTERVIEWS, TEST_SETS, read_sets, union
from pipeline.tables import read_generations, read_replies


def run(stage: Stage) -> None:
    paths, chosen = stage.inputs, stage.setting("run", RunSettings)
    summary, details, card, provenance = (
        read_json(paths.results(f"{name}.json"))
        for name in ("summary", "details", "card", "provenance")
    )
    rows = rows_of_run(stage.setting)
    systems = {row.name: row for row in rows if row.seed == chosen.seeds[0]}
    tests, questions = (read_sets(paths.sets(), names) for names in (TEST_SETS, INTERVIEWS))
    shown = choose_contexts(tests, len(systems))
    finished = FinishedRun(
        settings=_settings(stage, systems),
        is_private=stage.setting("sources", SourceSettings).is_private,
        summary=summary,
        details=details,
        card=card,
        provenance=provenance,
        stages=read_yaml(DAG)["stages"],
        curves=_curves(paths, chosen, details["classifiers"]),
        tests=tests,
        questions=union(questions),
        interviews={name: Interview.read(paths.sets(f"{name}.json")) for name in questions},
        scores={system: _scores(paths.scores(system)) for system in systems},
        replies={(row.name, row.seed): _replies(paths, row) for row in rows},
        shown=shown,
        generations=_generations(paths, systems, shown),
    )
    report = prepare_report(finished)
    stage.outputs.results("report.html").write_text(render_page(report), "utf-8", newline="\n")
    stage.outputs.results("report.md").write_text(render_markdown(report), "utf-8", newline="\n")


def _settings(stage: Stage, rows: Mapping[str, Row]) -> dict[str, Any]:
    """With the defaults, which msgspec alone would leave out of a dataclass that it has made."""
    sections = {key: stage.setting(key, kind) for key, kind in SECTIONS.items() if key != "compute"}
    systems = {name: row.system for name, row in rows.items()}
    for name in sections["run"].systems:
        model = stage.setting(f"systems.{name}.model", AnyModelSettings)
        fields = msgspec.structs.asdict(in_language(model, sections["language"]))
        systems[name] = replace(systems[name], model={**(systems[name].model or {}), **fields})
    sections["systems"] = {name: asdict(system) for name, system in systems.items()}
    return {k: asdict(v) if is_dataclass(type(v)) else v for k, v in sections.items()}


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


def _scores(path: Path) -> pd.DataFrame:
    return parse_scores(path.read_bytes(), str(path))


def _replies(paths: Layout, row: Row) -> dict[str, str]:
    replies = read_replies(paths.replies(row.generator, f"{row.name}.parquet"))
    return {reply.exchange: reply.text for reply in replies}


def _generations(
    paths: Layout, systems: Mapping[str, Row], shown: Sequence[Exchange]
) -> dict[str, dict[str, Generation]]:
    ids = {exchange.id for exchange in shown}

    @cache  # variants share a file
    def read(path: Path) -> dict[str, Generation]:
        return {own.exchange: own for own in read_generations(path) if own.exchange in ids}

    return {s: read(paths.scored(r.generator, r.system.search.file)) for s, r in systems.items()}
