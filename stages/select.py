"""Choose each reply among its candidates. It needs no model, so a sweep takes seconds."""

from dataclasses import asdict

from pipeline.evaluation.settings import SelectionSettings
from pipeline.evaluation.tuning import Tuner
from pipeline.figures import write_figures
from pipeline.project.stage import Stage
from pipeline.project.systems import System, Variant, candidates_name
from pipeline.records import Generation, Language, Reply
from pipeline.sets import read_tests, union
from pipeline.tables import REPLIES, read_generations, write_records

from .rows import decoded_sets, rows


def run(stage: Stage) -> None:
    def generations_of(row: Variant) -> dict[str, Generation]:
        scored = read_generations(stage.input("scored") / candidates_name(row))
        return {generation.exchange: generation for generation in scored}

    system, unforced = stage.setting(f"systems.{stage.item['system']}", System), Variant(run=True)
    tuner = Tuner(
        generations_of(unforced),
        decoded_sets(stage, unforced),
        stage.setting("selection", SelectionSettings),
        stage.setting("language", Language),
    )
    folder = stage.output_folder("replies")
    for name, row in rows(stage).items():
        reranks, generations = system.reranks(row), generations_of(row)
        rule = tuner.settle(reranks, system.weights if reranks else {})
        sweep = tuner.sweep(rule) if reranks and not (rule.weights or row.force) else []
        replies = (
            Reply(g.exchange, rule.choose(g.candidates).text, g.gold_log_prob, g.gold_length)
            for g in (
                generations[e.id] for e in union(read_tests(stage.input("sets"), row.replies))
            )
        )
        write_records(folder / f"{name}.parquet", REPLIES, replies)
        write_figures(folder / f"{name}.json", {**asdict(rule), "sweep": sweep})
