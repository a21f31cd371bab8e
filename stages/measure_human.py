"""Measure the gold replies: the test's for the human row, and dev's for the judge's threshold."""

from pipeline.classifiers.measuring import Measurer
from pipeline.engine.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.records import Reply
from pipeline.sets import TEST_SETS, read_sets, union
from pipeline.tables import REPLIES, write_records


def run(stage: Stage) -> None:
    worker = Worker.join(stage.compute.device, stage.name)
    measurer = Measurer(
        stage.inputs.classifier("persona"), stage.inputs.classifier("judge"), worker
    )
    exchanges = union(read_sets(stage.inputs.sets(), (*TEST_SETS, "calibration")))
    gold = [Reply(exchange.id, exchange.reply.text) for exchange in exchanges]
    for line in measurer.describe_cuts(exchanges, gold):
        print(f"human: {line}")
    write_records(
        stage.outputs.measured("human.parquet"), REPLIES, measurer.measure(exchanges, gold)
    )
