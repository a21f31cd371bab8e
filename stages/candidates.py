"""Search for candidate replies with one generator, and score the gold replies with it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pipeline.decoding.decoder import Decoder
from pipeline.decoding.likelihoods import likelihoods, strangers_among
from pipeline.decoding.parts import in_parts
from pipeline.decoding.settings import DecodingSettings
from pipeline.generator.folder import load_generator
from pipeline.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.project.systems import WHOLE_LIKELIHOODS
from pipeline.records import Exchange
from pipeline.sets import WHOLE, read_sets, union
from pipeline.tables import GENERATIONS, LIKELIHOODS, write_records

from .compute import device
from .rows import candidate_files, decoded_sets

_SCORED_FOR_ONE_SEARCHED = 4  # a gold reply needs no beams


def run(stage: Stage) -> None:
    settings, worker = stage.setting("decoding", DecodingSettings), Worker.join(device(stage))
    decoder = Decoder(load_generator(stage.input("generators")), settings, worker)

    def write(
        name: str, schema: Any, work: Callable[..., Any], exchanges: Sequence[Exchange], size: int
    ) -> None:
        records = in_parts(work, exchanges, size, stage.work / name, worker)
        if worker.leads:
            write_records(stage.output_folder("candidates") / name, schema, records)

    for name, row in candidate_files(stage).items():
        generate, exchanges = partial(decoder.generate, force=row.force), decoded_sets(stage, row)
        write(name, GENERATIONS, generate, union(exchanges), settings.batch_size)
    whole = read_sets(stage.input("sets"), [WHOLE])[WHOLE]
    score = partial(likelihoods, decoder, strangers_among(whole))
    write(
        WHOLE_LIKELIHOODS, LIKELIHOODS, score, whole, settings.batch_size * _SCORED_FOR_ONE_SEARCHED
    )
