"""Choose each reply among its candidates. It needs no model, so a sweep takes seconds."""

from pipeline.evaluation.selection import settle_rule
from pipeline.evaluation.settings import SelectionSettings
from pipeline.figures import write_figures
from pipeline.project.stage import Stage
from pipeline.project.systems import candidates_name
from pipeline.records import Language, Reply
from pipeline.sets import DECODED_SETS, TEST_SETS, read_sets, union
from pipeline.tables import REPLIES, read_generations, write_records

from .rows import reranked, rows


def run(stage: Stage) -> None:
    settings = stage.setting("selection", SelectionSettings)
    language = stage.setting("language", Language)
    sets = read_sets(stage.input("sets"), DECODED_SETS)
    tested = union({name: members for name, members in sets.items() if name in TEST_SETS})
    folder = stage.output_folder("replies")
    for name, row in rows(stage).items():
        scored = read_generations(stage.input("scored") / candidates_name(row))
        generations = {generation.exchange: generation for generation in scored}
        rule, sweep = settle_rule(generations, sets, settings, reranked(stage, row), language)
        replies = (
            Reply(g.exchange, rule.choose(g.candidates).text, g.gold_log_prob, g.gold_length)
            for g in (generations[exchange.id] for exchange in tested)
        )
        write_records(folder / f"{name}.parquet", REPLIES, replies)
        write_figures(folder / f"{name}.json", {**rule._asdict(), "sweep": sweep})
