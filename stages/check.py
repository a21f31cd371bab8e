"""Refuse a bad setting or backbone before anything long runs, and plan the run."""

from functools import cache

from pipeline.classifiers.settings import CLASSIFIER_SETTINGS
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.settings import (
    SCRATCH,
    SCRATCH_POSITIONS,
    SCRATCH_TYPES,
    BackboneSettings,
    Kind,
)
from pipeline.generators.chat.settings import ChatSettings
from pipeline.generators.families import AnyModelSettings
from pipeline.generators.outside import OutsideSettings
from pipeline.generators.settings import GeneratorSettings
from pipeline.project.layout import PLAN
from pipeline.project.leftovers import drop_other_generators
from pipeline.project.params import write_derived
from pipeline.project.plan import plan_run
from pipeline.project.schema import check_params
from pipeline.project.stage import Stage
from pipeline.project.systems import RunSettings


def run(stage: Stage) -> None:
    check_params(stage.params)
    drop_other_generators(stage.params)
    for name, kind in CLASSIFIER_SETTINGS.items():
        if classifier := stage.setting(f"classifiers.{name}", kind | None):
            classifier.lengths.require_window(_open(classifier.backbone, "classifier")[1])
    generator = stage.setting("generator", GeneratorSettings)
    _open(generator.backbone, "generator")
    longest = stage.setting("decoding", DecodingSettings).max_tokens
    for name in stage.setting("run", RunSettings).systems:
        model = stage.setting(f"systems.{name}.model", AnyModelSettings)
        if isinstance(model, OutsideSettings):
            continue
        backbone = model.backbone_among(generator)
        is_chat = isinstance(model, ChatSettings)
        model_type, window = _open_chat(backbone) if is_chat else _open(backbone, "generator")
        model.require_backbone(model_type, generator.memory)
        model.require_window(
            window, generator.lengths.at_least(), 0 if longest == "auto" else longest
        )
    write_derived(stage.outputs.top(PLAN.name), plan_run(stage.setting), stage.name)


@cache
def _open(backbone: BackboneSettings, kind: Kind) -> tuple[str, int]:
    if backbone.name == SCRATCH:
        return SCRATCH_TYPES[kind], SCRATCH_POSITIONS
    from pipeline.engine.modeling.origins import open_origin, window  # only now, for its seconds

    config, codec = open_origin(backbone, kind, list)
    if kind == "generator":
        codec.turn_boundary()
    return config.model_type, window(config)


@cache
def _open_chat(backbone: BackboneSettings) -> tuple[str, int]:
    from pipeline.engine.modeling.origins import window
    from pipeline.generators.chat.base import require_chat_model

    config = require_chat_model(backbone)
    return config.model_type, window(config)
