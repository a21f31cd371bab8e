"""The presence labeller against labels that others made: KvPI's and DuLeMon's.

A checksum splits each set in two. The rules are tuned on one half and reported on the other.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zlib import crc32

from pipeline.corpus.readers import dulemon, kvpi
from pipeline.presence.labelling import label_corpus
from pipeline.presence.settings import LabelSettings
from pipeline.records import PRESENCES, Dialogue, Presence, Profile, Turn
from pipeline.tables import DIALOGUES, read_dialogues, write_records

HALVES = ("tuning", "held-out")

_PRESENCE_OF_MARK: dict[str, Presence] = {"U": "user", "B": "robot", "": "none"}


class Result(NamedTuple):
    task: str
    n: int
    labeller: dict[str, float]
    baseline: dict[str, float]


def score(folder: Path, half: str) -> list[Result]:
    return [
        *_score_kvpi(folder / "kvpi" / "KvPI_valid.txt", half),
        _score_dulemon(folder / "formats" / "dulemon_samples.jsonl", half),
    ]


def _half_of(content: bytes) -> str:
    return HALVES[crc32(content) % len(HALVES)]


def _score_kvpi(path: Path, half: str) -> Iterator[Result]:
    """The label `robot` as a test for "entailed". KvPI gives no profile of the user."""
    rows = [row for line in path.read_bytes().splitlines() if (row := kvpi.parse_row(line))]
    halves = {
        # By reply, because one reply can come with several profiles.
        name: [row for row in rows if _half_of(row.reply.encode()) == name]
        for name in HALVES
    }
    training, scored = (
        [Dialogue("", (row.profile, Profile()), (Turn(0, row.reply),)) for row in halves[name]]
        for name in ("tuning", half)
    )
    labelled = list(zip(halves[half], _label(training, scored), strict=True))
    for task, domain in (("KvPI location", "area"), ("KvPI gender", "gender")):
        cases = [(row, turn) for row, turn in labelled if row.domain == domain]
        truth = [row.verdict == "entailed" for row, _ in cases]
        ours = [turn.presence == "robot" for _, turn in cases]
        baseline = [
            domain == "gender" or any(place in row.reply for place in row.profile.places)
            for row, _ in cases
        ]
        yield Result(task, len(cases), _binary(truth, ours), _binary(truth, baseline))


def _score_dulemon(path: Path, half: str) -> Result:
    dialogues: dict[str, list[Dialogue]] = {name: [] for name in HALVES}
    marks: dict[str, list[str]] = {name: [] for name in HALVES}
    for line in map(bytes.strip, path.read_bytes().splitlines()):
        id_, entry = dulemon.parse(line)
        user, bot = (Profile(sentences=speaker.sentences) for speaker in entry.speakers())
        dialogues[_half_of(line)].append(Dialogue(id_, (user, bot), entry.clean_turns()))
        # The reader drops the persona line that a turn names after a tab, such as U3.
        turns = json.loads(line)["conversation"]
        marks[_half_of(line)] += [turn.partition("\t")[2].strip()[:1] for turn in turns]
    labelled = zip(marks[half], _label(dialogues["tuning"], dialogues[half]), strict=True)
    cases = [(_PRESENCE_OF_MARK[mark], turn.presence) for mark, turn in labelled if turn.speaker]
    truth, ours = zip(*cases, strict=True)
    return Result(
        "DuLeMon", len(cases), _three_way(truth, ours), _three_way(truth, ["none"] * len(cases))
    )


def _label(training: list[Dialogue], scored: list[Dialogue]) -> list[Turn]:
    """Every turn of the scored dialogues, labelled as the stage labels a test split."""
    with TemporaryDirectory() as name:
        files = {split: Path(name, f"{split}.parquet") for split in ("train", "test")}
        write_records(files["train"], DIALOGUES, training)
        write_records(files["test"], DIALOGUES, scored)
        label_corpus(files, "zh", LabelSettings(), Path(name, "out"))
        labelled = read_dialogues(Path(name, "out", "test.parquet"))
        return [turn for dialogue in labelled for turn in dialogue.turns]


def _binary(truth: list[bool], answers: list[bool]) -> dict[str, float]:
    hits = sum(true and answer for true, answer in zip(truth, answers, strict=True))
    return {
        "precision": hits / max(sum(answers), 1),
        "recall": hits / sum(truth),
        "F1": 2 * hits / (sum(truth) + sum(answers)),
    }


def _three_way(truth: Sequence[str], answers: Sequence[str]) -> dict[str, float]:
    classes = [_binary([t == c for t in truth], [a == c for a in answers]) for c in PRESENCES]
    return {
        "accuracy": fmean(true == answer for true, answer in zip(truth, answers, strict=True)),
        "macro F1": fmean(figures["F1"] for figures in classes),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="holds kvpi/ and formats/")
    folder = parser.parse_args().data_folder
    for half in HALVES:
        for result in score(folder, half):
            print(f"{result.task}, {half} half, n = {result.n}")
            for name, figures in (("labeller", result.labeller), ("baseline", result.baseline)):
                print(f"  {name}:", ", ".join(f"{key} {x:.3f}" for key, x in figures.items()))


if __name__ == "__main__":
    main()
