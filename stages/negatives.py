"""Hand a system the negative sets that it asks for.

DVC has no conditional dependencies. Through this copy, a change to one table retrains only the
systems that use it.
"""

from pipeline.errors import InputError
from pipeline.lexicon.negative_table import build_table, negative_sets, read_table, write_table
from pipeline.project.stage import Stage
from pipeline.project.systems import NegativeSource


def run(stage: Stage) -> None:
    source = stage.setting(f"systems.{stage.item['system']}.negatives", NegativeSource)
    table = build_table([]) if source == "none" else read_table(stage.inputs.negatives(source))
    if source != "none" and not negative_sets(table):
        raise InputError(
            f"{stage.item['system']} needs negative sets, and no word has one; "
            f"lower word2vec.min_count or word2vec.min_similarity"
        )
    write_table(table, stage.outputs.negatives_of(stage.key))
