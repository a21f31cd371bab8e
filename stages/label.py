"""Label each turn with the profile that it mentions."""

from pipeline.corpus.splits import SPLITS
from pipeline.presence.labelling import label_corpus
from pipeline.presence.settings import LabelSettings
from pipeline.project.stage import Stage
from pipeline.records import Language


def run(stage: Stage) -> None:
    files = {name: stage.inputs.filtered(name) for name in SPLITS}
    language, settings = stage.setting("language", Language), stage.setting("label", LabelSettings)
    label_corpus(files, language, settings, stage.outputs.labelled())
