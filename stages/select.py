"""Choose each reply among its candidates. It needs no model, so a sweep takes seconds."""

from dataclasses import asdict
from functools import cache

from pipeline.json_files import write_rounded_json
from pipeline.project.plan import Choice
from pipeline.project.stage import Stage
from pipeline.project.systems import Search
from pipeline.ranking.rule import LIKELIEST
from pipeline.ranking.settings import SelectionSettings
from pipeline.ranking.tuning import Tuner
from pipeline.records import Generation, Language
from pipeline.sets import ANSWERED, TEST_SETS, read_sets, union
from pipeline.tables import REPLIES, read_generations, write_records


def run(stage: Stage) -> None:
    @cache
    def generations_of(search: Search) -> dict[str, Generation]:
        scored = read_generations(stage.inputs.scored(stage.key, search.file))
        return {generation.exchange: generation for generation in scored}

    sets = read_sets(stage.inputs.sets(), (*TEST_SETS, "tuning"))
    asked = {exchange.id for exchange in union(read_sets(stage.inputs.sets(), ANSWERED))}
    settings = stage.setting("selection", SelectionSettings)
    # A forced system takes the rule that is settled on unforced replies.
    tuner = Tuner(generations_of(Search()), sets, settings, stage.setting("language", Language))
    has_choices = sets["tuning"][0].id in generations_of(Search())  # or it gives one reply
    for system, choice in stage.planned("choices", dict[str, Choice]).items():
        rule = tuner.settle(choice.reranks, choice.weights) if has_choices else LIKELIEST
        generations = (g for g in generations_of(choice.search).values() if g.exchange in asked)
        replies = [own.reply(rule.choose(own.candidates)) for own in generations]
        if cut := sum(reply.is_cut for reply in replies):
            print(f"{system}: decoding.max_tokens cuts {cut:,} of {len(replies):,} replies")
        if empty := sum(not reply.text for reply in replies):
            print(f"{system}: {empty:,} of {len(replies):,} replies are empty")
        write_records(stage.outputs.replies(stage.key, f"{system}.parquet"), REPLIES, replies)
        is_cmim = has_choices and choice.reranks and not (choice.weights or choice.search.force)
        stored = asdict(rule) | {"sweep": tuner.sweep(rule) if is_cmim else []}
        if has_choices and (caveat := tuner.caveat(choice.reranks, choice.weights)):
            print(f"{system}: {caveat}")
            stored["caveat"] = caveat
        write_rounded_json(stage.outputs.replies(stage.key, f"{system}.json"), stored)
