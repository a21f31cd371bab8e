"""Search for candidate replies with one generator, and score the gold replies with it."""

from pipeline.decoding.decoder import Decoder
from pipeline.decoding.settings import DecodingSettings
from pipeline.decoding.shards import generate_in_parts
from pipeline.generator.folder import load_generator
from pipeline.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.project.systems import candidates_name
from pipeline.sets import DECODED_SETS, read_sets, union
from pipeline.tables import GENERATIONS, write_records

from .compute import device
from .rows import rows


def run(stage: Stage) -> None:
    settings, worker = stage.setting("decoding", DecodingSettings), Worker.join(device(stage))
    decoder = Decoder(load_generator(stage.input("generators")), settings, worker)
    exchanges = union(read_sets(stage.input("sets"), DECODED_SETS))
    for name, force in {candidates_name(row): row.force for row in rows(stage).values()}.items():
        parts = stage.work / name
        parts.mkdir(exist_ok=True)
        generations = generate_in_parts(decoder, exchanges, parts, force)
        if worker.leads:
            write_records(stage.output_folder("candidates") / name, GENERATIONS, generations)
