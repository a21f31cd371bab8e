"""Draw the replies that every system is tuned and tested on."""

from dataclasses import asdict

from pipeline.evaluation.settings import SetSettings
from pipeline.project.stage import Stage
from pipeline.sets import describe_sets, draw_sets, write_sets
from pipeline.tables import dialogues_in


def run(stage: Stage) -> None:
    dev, test, biased = (
        dialogues_in(stage.input(f"{name}.parquet")) for name in ("dev", "test", "test_biased")
    )
    sizes = asdict(stage.setting("sets", SetSettings))
    sets = draw_sets(dev, test, biased, sizes, stage.setting("seed", int))
    write_sets(stage.output_folder("sets"), sets)
    print(*describe_sets(sets, {"dev": dev, "test": test, "test_biased": biased}), sep="\n")
