"""Build the ConceptNet database of the run's language."""

from pipeline.lexicon.conceptnet import import_conceptnet
from pipeline.project.origins import fetched
from pipeline.project.stage import Stage
from pipeline.records import Language


def run(stage: Stage) -> None:
    source = fetched(stage.input("conceptnet"))["conceptnet"]
    import_conceptnet(source, stage.setting("language", Language), stage.output("conceptnet.db"))
