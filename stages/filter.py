"""Read the corpus, keep dyadic dialogues with complete profiles, and split them."""

from pipeline.corpus.exclusions import read_exclusions
from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.funnel import describe_funnels
from pipeline.corpus.settings import FilterSettings
from pipeline.project.layout import known_presets
from pipeline.project.roles import fetched
from pipeline.project.source_settings import SourceSettings
from pipeline.project.stage import Stage


def run(stage: Stage) -> None:
    settings = stage.setting("filter", FilterSettings)
    # The preset names this stage's paths, so a change to it reruns the stage without a param.
    exclusions = read_exclusions(stage.inputs.exclusions(), stage.params["preset"], known_presets())
    files = fetched(stage.inputs.raw("corpus"))
    own = stage.setting("sources", SourceSettings).private_files
    files |= {role: stage.inputs.local(path) for role, path in own.items()}
    funnels = filter_corpus(files, settings, stage.outputs.filtered(), exclusions)
    print(*describe_funnels(funnels), sep="\n")
