"""Build the ConceptNet database of the run's language."""

from pipeline.lexicon.conceptnet import import_conceptnet
from pipeline.project.roles import NO_CONCEPTNET, fetched
from pipeline.project.stage import Stage
from pipeline.records import Language


def run(stage: Stage) -> None:
    database = stage.outputs.conceptnet()
    if source := fetched(stage.inputs.raw("conceptnet")).get("conceptnet"):
        import_conceptnet(source, stage.setting("language", Language), database)
    else:
        database.write_bytes(NO_CONCEPTNET)
