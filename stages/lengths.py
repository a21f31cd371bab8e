"""Settle the generators' limits on the train split, and count what they cut in every split."""

from dataclasses import asdict

from pipeline.corpus.splits import SPLITS
from pipeline.engine.modeling.origins import open_origin, window
from pipeline.engine.modeling.settings import BackboneSettings
from pipeline.generators.limits import ROOM_FOR_QUESTIONS, count_cuts, describe_cuts, fit_lengths
from pipeline.generators.settings import LengthSettings
from pipeline.json_files import write_json
from pipeline.project.stage import Stage
from pipeline.records import texts_of
from pipeline.tables import dialogues_in


def run(stage: Stage) -> None:
    splits = {name: dialogues_in(stage.inputs.filtered(name)) for name in SPLITS}
    backbone = stage.setting("generator.backbone", BackboneSettings)
    config, codec = open_origin(backbone, "generator", lambda: texts_of(splits["train"]()))
    settings = stage.setting("generator.lengths", LengthSettings)
    max_tokens = stage.setting("decoding.max_tokens", int | str)
    lengths = fit_lengths(
        settings, splits["train"](), codec, window(config), max_tokens, ROOM_FOR_QUESTIONS
    )
    counted = {name: count_cuts(dialogues(), codec, lengths) for name, dialogues in splits.items()}
    cuts = {name: own for name, own in counted.items() if own["turns"]["of"]}
    write_json(stage.outputs.lengths(), asdict(lengths))
    write_json(stage.outputs.cuts(), {"limits": asdict(lengths), "splits": cuts})
    print(*describe_cuts(lengths, cuts), sep="\n")
