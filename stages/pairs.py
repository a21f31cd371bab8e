"""Read the judge's pairs, and keep its test out of its training."""

from pipeline.corpus.pairs import read_pairs
from pipeline.errors import InputError
from pipeline.project.roles import fetched
from pipeline.project.stage import Stage
from pipeline.records import VERDICTS
from pipeline.sampling import lottery_number
from pipeline.tables import PAIRS, write_records

_TEST_SHARE = 0.2  # of the replies, when no file is the test


def run(stage: Stage) -> None:
    files = fetched(stage.inputs.raw("judge"))
    train = read_pairs(files["judge_train"]) if "judge_train" in files else []
    if "judge_test" in files:
        test = read_pairs(files["judge_test"])
    else:
        test = [pair for pair in train if lottery_number(pair.reply, "test") < _TEST_SHARE]
    tested = {(pair.reply, pair.fact) for pair in test}
    unseen = [pair for pair in train if (pair.reply, pair.fact) not in tested]
    for name, pairs in (("train", unseen), ("test", test)):
        if train and (missing := set(VERDICTS) - {pair.verdict for pair in pairs}):
            raise InputError(f"none of the judge's {name} pairs is {' or '.join(sorted(missing))}")
        write_records(stage.outputs.pairs(name), PAIRS, pairs)
