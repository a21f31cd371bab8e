"""The judge's threshold: set on dev's human replies, and kept beside the judge for later use."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import msgspec

from ..errors import InputError, require_format
from ..records import Language, Reply
from .verdicts import calibrate

FORMAT_VERSION = 1
_HEADLINES = ("accuracy", "hits_at_1")


@dataclass(frozen=True)
class Calibration:
    language: Language
    threshold: float | None  # None if the run has no judge
    judge: dict[str, str] | None  # the hashes of the weights that the threshold was set for
    format: int = FORMAT_VERSION
    withheld: dict[str, str] = field(default_factory=dict)  # for each such metric, why

    def write(self, path: Path) -> None:
        """Unrounded: the threshold is one reply's own probability, so its last digit counts."""
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    @classmethod
    def read(cls, path: Path) -> "Calibration":
        if not path.is_file():
            raise InputError(f"{path} is missing; `dvc pull` or `dvc repro metrics` makes it")
        try:
            calibration = msgspec.json.decode(path.read_bytes(), type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"{path}: not a calibration: {error}") from None
        require_format(f"{path}: calibration", calibration.format, FORMAT_VERSION)
        return calibration


def judge_threshold(human: Iterable[Reply], rate: float) -> float | None:
    """None if no judge has read these replies."""
    judged = [reply.contradiction for reply in human if reply.contradiction is not None]
    return calibrate(judged, rate) if judged else None


def with_threshold(tests: Mapping[str, Any], threshold: float | None) -> dict[str, Any]:
    """The classifiers' test figures, with what the judge finds at this threshold."""
    if threshold is None:
        return dict(tests)
    judge = _at_threshold(tests["judge"], threshold)
    if "turns" in judge:
        judge["turns"] = _at_threshold(judge["turns"], threshold)
    return {**tests, "judge": judge | {"threshold": threshold}}


def _at_threshold(test: Mapping[str, Any], threshold: float) -> dict[str, Any]:
    """A share of no examples is left out."""

    def accused(probabilities: Sequence[float]) -> float:
        return fmean(probability > threshold for probability in probabilities)

    figures = dict(test)
    contradictions, others = figures.pop("contradictions", ()), figures.pop("others", ())
    figures["contradictions"] = len(contradictions)
    if contradictions:
        figures["contradictions_caught"] = accused(contradictions)
    if others:
        figures["false_alarms"] = accused(others)
    if contradictions and others:
        figures["balanced_accuracy"] = (accused(contradictions) + 1 - accused(others)) / 2
    return figures


def headlines(tests: Mapping[str, Any]) -> dict[str, dict[str, float]]:
    return {name: {k: own[k] for k in _HEADLINES if k in own} for name, own in tests.items()}
