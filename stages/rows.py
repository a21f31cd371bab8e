"""The systems that one generator's stages serve: its own, and its variants that run."""

from pipeline.project.stage import Stage
from pipeline.project.systems import Variant, running_rows


def rows(stage: Stage) -> dict[str, Variant]:
    system = stage.item["system"]
    return running_rows(system, stage.setting(f"systems.{system}.variants", dict[str, Variant]))


def reranked(stage: Stage, row: Variant) -> bool:
    by_default = stage.setting(f"systems.{stage.item['system']}.cmim", bool)
    return by_default if row.cmim is None else row.cmim
