"""Read the corpus, keep dyadic dialogues with complete profiles, and split them."""

from pipeline.corpus.exclusions import read_exclusions
from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.funnel import describe_funnels
from pipeline.corpus.settings import FilterSettings
from pipeline.project.presets import preset_names
from pipeline.project.published import METRICS
from pipeline.project.roles import fetched
from pipeline.project.stage import Stage


def run(stage: Stage) -> None:
    settings = stage.setting("filter", FilterSettings)
    presets = [*preset_names(), *(folder.name for folder in METRICS.glob("*/"))]
    # The preset names this stage's paths, so a change to it reruns the stage without a param.
    exclusions = read_exclusions(stage.input("exclusions.txt"), stage.params["preset"], presets)
    files = fetched(stage.input("corpus"))
    funnels = filter_corpus(files, settings, stage.output_folder("filtered"), exclusions)
    print(*describe_funnels(funnels), sep="\n")
