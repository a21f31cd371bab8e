"""Remove from the negative sets what ConceptNet finds compatible, and add its antonyms."""

from pipeline.lexicon.negative_sets import apply_conceptnet
from pipeline.lexicon.negative_table import read_table, write_table
from pipeline.lexicon.settings import ConceptNetSettings
from pipeline.project.stage import Stage
from pipeline.records import Language


def run(stage: Stage) -> None:
    table = apply_conceptnet(
        read_table(stage.input("word2vec.tsv")),
        stage.input("conceptnet.db"),
        stage.setting("language", Language),
        stage.setting("conceptnet", ConceptNetSettings),
    )
    write_table(table, stage.output("conceptnet.tsv"))
