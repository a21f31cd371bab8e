"""Search for candidate replies with one generator, and score the gold replies with it."""

import os
from functools import partial

import msgspec

from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.folder import description_of
from pipeline.generators.families import AnyModelSettings, model_class
from pipeline.generators.likelihoods import likelihoods, strangers_among
from pipeline.generators.limits import describe_question_cuts
from pipeline.generators.outside import Outside, OutsideSettings
from pipeline.project.stage import Stage
from pipeline.project.systems import WHOLE_LIKELIHOODS, Search
from pipeline.sets import ANSWERED, INTERVIEW, WHOLE, read_sets, union
from pipeline.tables import GENERATIONS, LIKELIHOODS, write_records

from .decoded import Decoding

_SCORED_FOR_ONE_SEARCHED = 4  # a gold reply needs no beams
_GREEDY_FOR_ONE_SEARCHED = 8
_OUTSIDE_TOKENS = 256  # for `max_tokens: auto`, which a bot elsewhere cannot settle


def run(stage: Stage) -> None:
    description = description_of(stage.inputs.generator(stage.key), "generator")
    settings = msgspec.convert(description["architecture"], AnyModelSettings)
    if isinstance(settings, OutsideSettings):
        _ask_outside(stage, settings)
        return
    decoding = Decoding(stage, stage.outputs.candidates)
    size, is_greedy = decoding.settings.batch_size, decoding.settings.beams == 1
    sets = read_sets(stage.inputs.sets(), (*ANSWERED, WHOLE, *["tuning"] * (not is_greedy)))
    whole, inputs = sets.pop(WHOLE), decoding.inputs
    for line in describe_question_cuts(sets[INTERVIEW], inputs.codec, inputs.lengths):
        print(f"{stage.key}: {line}")
    searched = size * (_GREEDY_FOR_ONE_SEARCHED if is_greedy else 1)
    decoding.write(Search().file, GENERATIONS, decoding.generator.candidates, union(sets), searched)
    score = partial(likelihoods, decoding.scorer, strangers_among(whole))
    decoding.write(WHOLE_LIKELIHOODS, LIKELIHOODS, score, whole, size * _SCORED_FOR_ONE_SEARCHED)


def _ask_outside(stage: Stage, settings: OutsideSettings) -> None:
    if os.environ.get("RANK", "0") != "0":  # the first of several workers asks for all
        return
    limit = stage.planned("decoding", DecodingSettings).max_tokens
    limit = _OUTSIDE_TOKENS if limit == "auto" else limit
    bot = model_class(settings)(
        settings, Outside(stage.inputs.generator(stage.key), stage.work, limit)
    )
    generations = bot.candidates(union(read_sets(stage.inputs.sets(), ANSWERED)))
    write_records(stage.outputs.candidates(stage.key, Search().file), GENERATIONS, generations)
