"""Draw the replies that every system is tuned and tested on."""

from dataclasses import asdict

from pipeline.evaluation.drawing import describe_sets, draw_sets
from pipeline.evaluation.settings import SetSettings
from pipeline.project.stage import Stage
from pipeline.sets import write_sets
from pipeline.tables import dialogues_in


def run(stage: Stage) -> None:
    dev, test, biased = (
        dialogues_in(stage.inputs.labelled(name)) for name in ("dev", "test", "test_biased")
    )
    sizes = asdict(stage.setting("sets", SetSettings))
    sets = draw_sets(dev, test, biased, sizes, stage.setting("seed", int))
    write_sets(stage.outputs.sets(), sets)
    print(*describe_sets(sets, {"dev": dev, "test": test, "test_biased": biased}), sep="\n")
