"""Have the persona classifier and the judge read one generator's chosen replies."""

from pipeline.classifiers.measuring import Instruments
from pipeline.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.sets import TEST_SETS, read_sets, union
from pipeline.tables import REPLIES, read_replies, write_records

from .compute import device


def run(stage: Stage) -> None:
    worker = Worker.start(device(stage))
    instruments = Instruments(stage.input("persona"), stage.input("judge"), worker)
    exchanges = {e.id: e for e in union(read_sets(stage.input("sets"), TEST_SETS))}
    for path in stage.input("replies").glob("*.parquet"):
        replies = list(read_replies(path))
        measured = instruments.measure([exchanges[reply.exchange] for reply in replies], replies)
        write_records(stage.output_folder("measured") / path.name, REPLIES, measured)
