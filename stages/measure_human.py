"""Measure the gold replies: the test's for the human row, and dev's for the judge's threshold."""

from pipeline.classifiers.measuring import Instruments
from pipeline.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.records import Reply
from pipeline.sets import TEST_SETS, read_sets, union
from pipeline.tables import REPLIES, write_records

from .compute import device


def run(stage: Stage) -> None:
    worker = Worker.start(device(stage))
    instruments = Instruments(stage.input("persona"), stage.input("judge"), worker)
    exchanges = union(read_sets(stage.input("sets"), (*TEST_SETS, "calibration")))
    gold = [Reply(exchange.id, exchange.reply.text) for exchange in exchanges]
    write_records(stage.output("human.parquet"), REPLIES, instruments.measure(exchanges, gold))
