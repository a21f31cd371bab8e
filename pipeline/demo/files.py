"""Writes the demo corpus in the formats that real data comes in."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from random import Random

from ..records import Dialogue, JudgedPair, Language
from .conceptnet_dump import conceptnet_rows
from .dialogues import Opening, compose_dialogues
from .judge_pairs import compose_judge_pairs
from .settings import DemoSettings
from .speakers import Split
from .wording import read_wording


def write_demo(
    settings: DemoSettings, seed: int, folder: Path, language: Language = "en"
) -> dict[str, Path]:
    """Returns the files by name: train, dev, test, conceptnet, judge_train and judge_test."""
    wording = read_wording(language)
    folder.mkdir(parents=True, exist_ok=True)
    files: dict[str, Path] = {}

    # Training comes last and each file has its own stream, so more training data keeps the test.
    dialogue_counts: dict[Split, int] = {
        "test": settings.test_dialogues,
        "dev": settings.dev_dialogues,
        "train": settings.train_dialogues,
    }
    openings: set[Opening] = set()
    for split, count in dialogue_counts.items():
        dialogues = compose_dialogues(wording, split, Random(f"{seed} {split}"), openings)
        lines = map(_dialogue_line, islice(dialogues, count))
        files[split] = _write_lines(folder / f"{split}.jsonl", lines)

    files["conceptnet"] = _write_lines(folder / "conceptnet.csv", conceptnet_rows(wording))

    pair_counts = {"judge_train": settings.judge_pairs, "judge_test": settings.judge_pairs // 5}
    for name, count in pair_counts.items():
        pairs = compose_judge_pairs(wording, Random(f"{seed} {name}"), name == "judge_test")
        files[name] = _write_lines(folder / f"{name}.jsonl", map(_pair_line, islice(pairs, count)))
    return files


def _dialogue_line(dialogue: Dialogue) -> str:
    profiles = [
        {"gender": profile.gender, "area": profile.area, "interests": profile.interests}
        for profile in dialogue.profiles
    ]
    turns = [{"speaker": turn.speaker, "text": turn.text} for turn in dialogue.turns]
    return json.dumps({"profiles": profiles, "turns": turns}, ensure_ascii=False)


def _pair_line(pair: JudgedPair) -> str:
    return json.dumps(asdict(pair), ensure_ascii=False)


def _write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path
