"""Hand a system the negative sets that it asks for.

DVC has no conditional dependencies. Through this copy, a change to one table retrains only the
systems that use it.
"""

import shutil

from pipeline.lexicon.negative_table import build_table, write_table
from pipeline.project.stage import Stage
from pipeline.project.systems import NegativeSource


def run(stage: Stage) -> None:
    source = stage.setting(f"systems.{stage.item['system']}.negatives", NegativeSource)
    if source == "none":
        write_table(build_table([]), stage.output("by_system"))
    else:
        shutil.copyfile(stage.input(f"{source}.tsv"), stage.output("by_system"))
