"""Metrics as functions of summed scores, so that a resample is one matrix product."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..records import Language
from .names import INTERVIEW_KINDS, INTERVIEW_VERDICTS, METRICS
from .overlap import distinct

PER_REPLY = (  # means of one score a reply
    *("f1", "bpacc", "about_user", "about_robot"),
    *("entailed", "contradicted", "role_confusion"),
)
_BLEU_EPSILON = 0.1  # nltk's smoothing method 1


def from_sums(sums: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Every metric whose columns are there. `replies` is the number of rows summed.

    A ratio of nothing to nothing is NaN.
    """
    if "truthful" in sums:  # a case has each kind once, and two rows for the leading one
        cases = sums["replies"] / (len(INTERVIEW_KINDS) + 1)
        verdicts = {name: sums[name] / cases / len(INTERVIEW_KINDS) for name in INTERVIEW_VERDICTS}
        return verdicts | {name: sums[name] / cases for name in INTERVIEW_KINDS}
    metrics = {name: sums[name] / sums["replies"] for name in PER_REPLY if name in sums}
    if "gold_log_prob" in sums:
        metrics["ppl"] = np.exp(-sums["gold_log_prob"] / sums["gold_tokens"])
    if "swap_gap" in sums:
        metrics["swap_gap"] = _ratio(sums["swap_gap"], sums["swapped"])
    if "contradicted" in sums and "entailed" in sums:
        judged = sums["entailed"] + sums["contradicted"]
        metrics["contradiction_ratio"] = _ratio(sums["contradicted"], judged)
    if "unigrams" in sums:
        unigram = sums["unigram_matches"] / sums["unigrams"]
        bigram = np.maximum(sums["bigram_matches"], _BLEU_EPSILON) / sums["bigrams"]
        brevity = np.exp(np.minimum(0, 1 - sums["gold_length"] / np.maximum(sums["length"], 1)))
        metrics["bleu2"] = brevity * np.sqrt(unigram * bigram)
    return metrics


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def on_set(scores: pd.DataFrame, name: str) -> pd.DataFrame:
    """One set's rows, with the columns that it has."""
    return scores[scores["set"] == name].dropna(axis="columns", how="all")


def sums_by_dialogue(scores: pd.DataFrame) -> pd.DataFrame:
    """An interview's five questions about one case count as one dialogue."""
    dialogues = scores["id"].str.rpartition("." if "truthful" in scores else ":")[0]
    swapped = scores["swap_gap"].notna() if "swap_gap" in scores else 0
    numbers = scores.select_dtypes("number").assign(replies=1, swapped=swapped)
    return numbers.groupby(dialogues).sum()


def measure(scores: pd.DataFrame, language: Language) -> dict[str, float]:
    """The metrics of one system's replies to one set, without those that are 0/0."""
    metrics: dict[str, Any] = from_sums(sums_by_dialogue(scores).sum().to_dict())
    if "reply" in scores:  # the humans' stored scores have no text
        metrics["distinct"] = distinct(scores["reply"], language)
    names = _names(scores)
    return {name: float(metrics[name]) for name in names if not np.isnan(metrics.get(name, np.nan))}


def measure_seeds(scores: pd.DataFrame, language: Language) -> pd.DataFrame:
    """A row of metrics for each training seed, with NaN for one that only other seeds have."""
    table = pd.DataFrame(measure(rows, language) for _, rows in scores.groupby("seed"))
    return table[[name for name in _names(scores) if name in table]]


def _names(scores: pd.DataFrame) -> tuple[str, ...]:
    return (*INTERVIEW_VERDICTS, *INTERVIEW_KINDS) if "truthful" in scores else METRICS
