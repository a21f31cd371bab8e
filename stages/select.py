"""Choose each reply among its candidates. It needs no model, so a sweep takes seconds."""

from dataclasses import asdict
from functools import cache

from pipeline.json_files import write_rounded_json
from pipeline.project.plan import Choice
from pipeline.project.stage import Stage
from pipeline.project.systems import Search
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.settings import SelectionSettings
from pipeline.ranking.tuning import Tuner
from pipeline.records import Generation, Language, Reply
from pipeline.sets import TEST_SETS, read_sets
from pipeline.tables import REPLIES, read_generations, write_records


def run(stage: Stage) -> None:
    @cache
    def generations_of(search: Search) -> dict[str, Generation]:
        scored = read_generations(stage.inputs.scored(stage.key, search.file))
        return {generation.exchange: generation for generation in scored}

    sets = read_sets(stage.inputs.sets(), (*TEST_SETS, "tuning"))
    tested = {exchange.id for name in TEST_SETS for exchange in sets.get(name, ())}
    settings = stage.setting("selection", SelectionSettings)
    # A forced system takes the rule that is settled on unforced replies.
    tuner = Tuner(generations_of(Search()), sets, settings, stage.setting("language", Language))
    for system, choice in stage.planned(dict[str, Choice]).items():
        ranker = Ranker(tuner.settle(choice.reranks, choice.weights))
        generations = (g for g in generations_of(choice.search).values() if g.exchange in tested)
        replies = [_reply(ranker, generation) for generation in generations]
        if cut := sum(reply.is_cut for reply in replies):
            print(f"{system}: decoding.max_tokens cuts {cut:,} of {len(replies):,} replies")
        write_records(stage.outputs.replies(stage.key, f"{system}.parquet"), REPLIES, replies)
        is_cmim = choice.reranks and not (choice.weights or choice.search.force)
        rule = asdict(ranker.rule) | {"sweep": tuner.sweep(ranker.rule) if is_cmim else []}
        if caveat := tuner.caveat(choice.reranks, choice.weights):
            print(f"{system}: {caveat}")
            rule["caveat"] = caveat
        write_rounded_json(stage.outputs.replies(stage.key, f"{system}.json"), rule)


def _reply(ranker: Ranker, generation: Generation) -> Reply:
    _, best = ranker.rank(generation.candidates)[0]
    gold = generation.gold_log_prob, generation.gold_length
    return Reply(generation.exchange, best.text, *gold, is_cut=best.is_cut)
