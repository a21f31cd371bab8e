"""Take each word's nearest neighbours as its negative set."""

from pipeline.lexicon.negative_table import write_table
from pipeline.lexicon.neighbours import word2vec_negatives
from pipeline.lexicon.settings import Word2VecSettings
from pipeline.project.stage import Stage
from pipeline.records import Language
from pipeline.tables import dialogues_in


def run(stage: Stage) -> None:
    table = word2vec_negatives(
        dialogues_in(stage.inputs.filtered("train")),
        stage.setting("language", Language),
        stage.setting("word2vec", Word2VecSettings),
        stage.setting("seed", int),
    )
    write_table(table, stage.outputs.negatives("word2vec"))
