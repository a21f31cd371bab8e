"""Remove from the negative sets what ConceptNet finds compatible, and add its antonyms."""

from pipeline.lexicon.negative_sets import apply_conceptnet
from pipeline.lexicon.negative_table import build_table, read_table, write_table
from pipeline.lexicon.settings import ConceptNetSettings
from pipeline.project.roles import NO_CONCEPTNET
from pipeline.project.stage import Stage
from pipeline.records import Language


def run(stage: Stage) -> None:
    if stage.inputs.conceptnet().stat().st_size == len(NO_CONCEPTNET):
        write_table(build_table([]), stage.outputs.negatives("conceptnet"))
        return
    table = apply_conceptnet(
        read_table(stage.inputs.negatives("word2vec")),
        stage.inputs.conceptnet(),
        stage.setting("language", Language),
        stage.setting("conceptnet", ConceptNetSettings),
    )
    write_table(table, stage.outputs.negatives("conceptnet"))
