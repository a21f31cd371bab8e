"""Intervals by resampling whole dialogues, whose replies are not independent."""

import numpy as np
import pandas as pd

from .metrics import from_sums, sums_by_dialogue

_CELLS_AT_ONCE = 1 << 22


def resampled_metrics(scores: pd.DataFrame, resamples: int, seed: int) -> dict[str, np.ndarray]:
    """Each metric in each resample, as the mean over the system's training seeds.

    The draws depend on the seed and the number of dialogues alone, so two systems on one set are
    paired. `distinct` is left out: repeating a reply lowers it. A 0/0 is NaN.
    """
    by_seed = [sums_by_dialogue(part) for _, part in scores.groupby("seed")]
    dialogues, random = len(by_seed[0]), np.random.default_rng(seed)
    at_once = max(1, _CELLS_AT_ONCE // dialogues)
    totals: list[list[np.ndarray]] = [[] for _ in by_seed]
    for done in range(0, resamples, at_once):
        count = min(at_once, resamples - done)
        draws = random.integers(dialogues, size=(count, dialogues))
        draws += np.arange(count)[:, None] * dialogues
        times_drawn = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
        for parts, sums in zip(totals, by_seed, strict=True):
            parts.append(times_drawn @ sums.to_numpy(float))
    columns = by_seed[0].columns
    metrics = [from_sums(dict(zip(columns, np.vstack(t).T, strict=True))) for t in totals]
    return {
        name: pd.DataFrame(np.array([each[name] for each in metrics])).mean().to_numpy()
        for name in metrics[0]
    }


def interval(values: np.ndarray) -> tuple[float, float] | None:
    """The central 95% of the resamples that have a value, if any has."""
    if np.isnan(values).all():
        return None
    low, high = np.nanquantile(values, [0.025, 0.975])
    return float(low), float(high)
