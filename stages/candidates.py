"""Search for candidate replies with one generator, and score the gold replies with it."""

from functools import partial

from pipeline.generators.likelihoods import likelihoods, strangers_among
from pipeline.project.stage import Stage
from pipeline.project.systems import WHOLE_LIKELIHOODS, Search
from pipeline.sets import TEST_SETS, WHOLE, read_sets, union
from pipeline.tables import GENERATIONS, LIKELIHOODS

from .decoded import Decoding

_SCORED_FOR_ONE_SEARCHED = 4  # a gold reply needs no beams


def run(stage: Stage) -> None:
    decoding = Decoding(stage, stage.outputs.candidates)
    size = decoding.settings.batch_size
    sets = read_sets(stage.inputs.sets(), (*TEST_SETS, "tuning", WHOLE))
    whole = sets.pop(WHOLE)
    decoding.write(Search().file, GENERATIONS, decoding.generator.candidates, union(sets), size)
    score = partial(likelihoods, decoding.scorer, strangers_among(whole))
    decoding.write(WHOLE_LIKELIHOODS, LIKELIHOODS, score, whole, size * _SCORED_FOR_ONE_SEARCHED)
