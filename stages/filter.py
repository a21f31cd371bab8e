"""Read the corpus, keep dyadic dialogues with complete profiles, and split them."""

from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.settings import FilterSettings
from pipeline.project.origins import fetched
from pipeline.project.stage import Stage


def run(stage: Stage) -> None:
    settings = stage.setting("filter", FilterSettings)
    filter_corpus(fetched(stage.input("corpus")), settings, stage.output_folder("filtered"))
