"""Agreement among raters, and paired tests between systems."""

from typing import Any

import numpy as np
from scipy import stats


def agreement(counts: np.ndarray) -> dict[str, Any]:
    """From how many raters gave each item (row) each choice (column).

    Items with two ratings or more weigh the same, which is Fleiss' formula when none is missing.
    The free-marginal kappa is Randolph's: by chance, every choice is as likely as any other.
    """
    counts = counts[counts.sum(axis=1) >= 2]
    if not len(counts):
        return {"items": 0, "fleiss_kappa": None, "free_marginal_kappa": None}
    raters = counts.sum(axis=1)
    observed = np.mean((counts * (counts - 1)).sum(axis=1) / (raters * (raters - 1)))
    shares = (counts / raters[:, None]).mean(axis=0)

    def kappa(chance: float) -> float | None:
        return float((observed - chance) / (1 - chance)) if chance < 1 else None

    return {
        "items": len(counts),
        "fleiss_kappa": kappa(shares @ shares),
        "free_marginal_kappa": kappa(1 / len(shares)),
    }


def paired_test(differences: np.ndarray) -> dict[str, Any] | None:
    """A two-sided t-test on one difference for each context, with its 95% interval."""
    if (count := len(differences)) < 2:
        return None
    mean = float(differences.mean())
    if np.allclose(differences, mean):
        # Without spread there is no t. The sign test still says how likely such a run is.
        p, interval = 1.0 if np.isclose(mean, 0) else 2.0 ** (1 - count), None
    else:
        test = stats.ttest_1samp(differences, 0)
        p, interval = float(test.pvalue), list(map(float, test.confidence_interval()))
    return {"contexts": count, "difference": mean, "interval": interval, "p": p}
