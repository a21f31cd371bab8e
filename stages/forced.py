"""Search again under each presence that a system forces on this generator."""

from functools import partial

from pipeline.project.stage import Stage
from pipeline.project.systems import Search
from pipeline.sets import read_tests, union
from pipeline.tables import GENERATIONS


def run(stage: Stage) -> None:
    if not (searches := stage.planned("forced", list[Search])):  # DVC has no optional outputs
        stage.outputs.forced(stage.key, "absent.txt").write_text("No system forces a presence.\n")
        return
    from .decoded import Decoding  # only now, for torch's seconds

    decoding = Decoding(stage, stage.outputs.forced)
    for search in searches:
        asked = union(read_tests(stage.inputs.sets(), search.replies))
        work = partial(decoding.generator.candidates, force=search.force)
        decoding.write(search.file, GENERATIONS, work, asked, decoding.settings.batch_size)
