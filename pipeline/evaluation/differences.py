"""Is a difference real? A paired bootstrap for each metric, and Holm's correction over all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr
from statsmodels.stats.multitest import multipletests

from ..records import Language
from .bootstrap import interval, resampled_metrics
from .metrics import measure_seeds, sums_by_dialogue

FALSE_ALARM_RATE = 0.05


class Difference(NamedTuple):
    before: float
    after: float
    interval: tuple[float, float] | None  # of after - before; None for `distinct`
    p: float | None  # two-sided, and not corrected for other tests


def paired_differences(
    before: pd.DataFrame, after: pd.DataFrame, language: Language, resamples: int, seed: int
) -> dict[str, Difference]:
    """For each metric that both have. Both must score the same replies of one set."""
    old, new = (measure_seeds(scores, language).mean() for scores in (before, after))
    old_draws, new_draws = (resampled_metrics(s, resamples, seed) for s in (before, after))
    dialogues = len(sums_by_dialogue(before))
    differences = {}
    for name in old.index.intersection(new.index):
        bounds, p = None, None
        if name in old_draws:
            changes = new_draws[name] - old_draws[name]
            if bounds := interval(changes):
                p = _p_value(new[name] - old[name], changes, dialogues)
        differences[name] = Difference(float(old[name]), float(new[name]), bounds, p)
    return differences


def _p_value(change: float, resampled: np.ndarray, dialogues: int) -> float:
    """Student's t on the bootstrap's standard error: Holm needs tails too thin to count in."""
    if abs(change) < 1e-12 or dialogues < 2:  # a mean over more seeds may round otherwise
        return 1.0
    error = np.nanstd(resampled) * (dialogues / (dialogues - 1)) ** 0.5
    p = 2 * stdtr(dialogues - 1, -abs(change) / error) if error else 0.0
    return max(float(p), 0.5 ** (dialogues - 1))  # the chance that all move one way


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false alarm is at most the level they are held to."""
    return multipletests(p_values, method="holm")[1].tolist() if p_values else []
