"""Hash what each stage's code means."""

from pipeline.project.code import fingerprints
from pipeline.project.layout import CODE
from pipeline.project.params import write_derived
from pipeline.project.schema import check_params
from pipeline.project.stage import Stage


def run(stage: Stage) -> None:
    check_params(stage.params)
    write_derived(stage.outputs.top(CODE.name), fingerprints(stage.params), stage.name)
