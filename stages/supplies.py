"""Hand a system what it asks for beside the corpus: negative sets, drills or a file of replies.

DVC has no conditional dependencies. Through these copies, a change to one of them reruns only the
systems that use it.
"""

import shutil
from functools import partial

from pipeline.corpus.exclusions import read_exclusions
from pipeline.corpus.ids import dialogue_of
from pipeline.errors import InputError
from pipeline.evaluation.keyed_replies import read_keyed_replies
from pipeline.generators.outside import RECORDED
from pipeline.lexicon.negative_table import build_table, negative_sets, read_table, write_table
from pipeline.project.plan import Supplies
from pipeline.project.stage import Stage
from pipeline.project.systems import DRILLS, NEGATIVES
from pipeline.tables import REPLIES, write_records


def run(stage: Stage) -> None:
    wanted, output = stage.planned("supplies", Supplies), partial(stage.outputs.supplies, stage.key)
    table = build_table([])
    if wanted.negatives != "none":
        table = read_table(stage.inputs.negatives(wanted.negatives))
        if not negative_sets(table):
            raise InputError(
                f"{stage.key} needs negative sets, and no word has one; "
                f"lower word2vec.min_count or word2vec.min_similarity"
            )
    write_table(table, output(NEGATIVES))
    if wanted.drills:
        shutil.copyfile(stage.inputs.drills(), output(DRILLS))
    if wanted.replies:
        if not (path := stage.inputs.local(wanted.replies)).is_file():
            raise InputError(f"{path} is missing; `bipersona contexts` writes what it must answer")
        gone = read_exclusions(stage.inputs.exclusions(), stage.params["preset"]).forgotten
        replies = read_keyed_replies(path)
        kept = [reply for reply in replies if dialogue_of(reply.exchange) not in gone]
        if len(kept) < len(replies):
            print(f"{path}: left out {len(replies) - len(kept):,} replies to forgotten dialogues")
        write_records(output(RECORDED), REPLIES, kept)
