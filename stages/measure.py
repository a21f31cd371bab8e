"""Have the persona classifier and the judge read one generator's chosen replies."""

from pipeline.classifiers.measuring import Measurer
from pipeline.engine.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.sets import TEST_SETS, read_sets, union
from pipeline.tables import REPLIES, read_replies, write_records


def run(stage: Stage) -> None:
    worker = Worker.join(stage.compute.device, stage.name)
    measurer = Measurer(
        stage.inputs.classifier("persona"), stage.inputs.classifier("judge"), worker
    )
    exchanges = {e.id: e for e in union(read_sets(stage.inputs.sets(), TEST_SETS))}
    for path in sorted(stage.inputs.replies(stage.key).glob("*.parquet")):
        replies = [reply for reply in read_replies(path) if reply.exchange in exchanges]
        asked = [exchanges[reply.exchange] for reply in replies]
        for line in measurer.describe_cuts(asked, replies):
            print(f"{path.stem}: {line}")
        measured = measurer.measure(asked, replies)
        write_records(stage.outputs.measured(stage.key, path.name), REPLIES, measured)
