"""Read the judge's pairs, and keep the tests out of its training."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline.classifiers.consistent_pairs import corpus_pairs
from pipeline.classifiers.plain_text import plain_text
from pipeline.corpus.pairs import read_judged_chats, read_pairs
from pipeline.corpus.splits import SPLITS
from pipeline.errors import InputError
from pipeline.project.roles import fetched
from pipeline.project.stage import Stage
from pipeline.records import VERDICTS, JudgedChat, JudgedPair
from pipeline.sampling import lottery_number
from pipeline.tables import (
    CORPUS_PAIRS,
    JUDGED_CHATS,
    PAIRS,
    dialogues_in,
    read_dialogues,
    write_records,
)

_TEST_SHARE = 0.2  # of the replies, when no file is the test


def run(stage: Stage) -> None:
    files, output = fetched(stage.inputs.raw("judge")), stage.outputs.pairs
    for name, pairs in _pairs_with_facts(files).items():
        write_records(output(name), PAIRS, pairs)

    chats = read_judged_chats(files["judge_turns_test"]) if "judge_turns_test" in files else []
    write_records(output("turns_test"), JUDGED_CHATS, chats)
    turns = read_pairs(files["judge_turns_train"]) if "judge_turns_train" in files else []
    unseen = _without(turns, set(map(plain_text, _held_out_turns(stage, chats)))) if turns else []
    if dropped := len(turns) - len(unseen):
        print(f"judge_turns_train: left out {dropped:,} pairs that share a turn with dev or a test")
    write_records(output("turns"), PAIRS, unseen)
    train = dialogues_in(stage.inputs.filtered("train"))
    write_records(output("corpus"), CORPUS_PAIRS, corpus_pairs(train) if unseen else [])


def _pairs_with_facts(files: dict[str, Path]) -> dict[str, list[JudgedPair]]:
    train = read_pairs(files["judge_train"]) if "judge_train" in files else []
    if "judge_test" in files:
        test = read_pairs(files["judge_test"])
    else:
        test = [pair for pair in train if lottery_number(pair.reply, "test") < _TEST_SHARE]
    tested = {(pair.reply, pair.fact) for pair in test}
    unseen = [pair for pair in train if (pair.reply, pair.fact) not in tested]
    if train and (missing := set(VERDICTS) - {pair.verdict for pair in unseen}):
        raise InputError(f"none of the judge's train pairs is {' or '.join(sorted(missing))}")
    return {"train": unseen, "test": test}


def _held_out_turns(stage: Stage, chats: Sequence[JudgedChat]) -> Iterator[str]:
    """DECODE continues dialogues of other corpora, PersonaChat's evaluation data among them."""
    for chat in chats:
        yield from (chat.reply, *chat.earlier)
    for split in SPLITS[1:]:
        for dialogue in read_dialogues(stage.inputs.filtered(split)):
            yield from (turn.text for turn in dialogue.turns)


def _without(pairs: Sequence[JudgedPair], texts: set[str]) -> list[JudgedPair]:
    return [p for p in pairs if texts.isdisjoint((plain_text(p.reply), plain_text(p.fact)))]
