"""One system's figures on each test set: values for the summary, and the details beside it."""

from typing import Any

import pandas as pd

from ..records import Language
from .bootstrap import interval, resampled_metrics
from .metrics import measure_seeds, on_set


def summarise(
    scores: pd.DataFrame, language: Language, resamples: int, seed: int
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Values are means over the training seeds; `spread` is their standard deviation."""
    values, details = {}, {}
    for name in scores["set"].unique():
        part = on_set(scores, name)
        by_seed = measure_seeds(part, language)
        resampled = resampled_metrics(part, resamples, seed)
        intervals = {key: interval(resampled[key]) for key in by_seed if key in resampled}
        values[name] = by_seed.mean().to_dict()
        details[name] = {
            "n": part["id"].nunique(),
            **({"mean_length": part["length"].mean()} if "length" in part else {}),
            **({"cut": int(part["cut"].sum()), "replies": len(part)} if "cut" in part else {}),
            **(
                {"swapped": part["id"][part["swap_gap"].notna()].nunique()}
                if "swap_gap" in part
                else {}
            ),
            "intervals": {key: bounds for key, bounds in intervals.items() if bounds},
            "spread": by_seed.std().dropna().to_dict(),
        }
        if "truthful" in part:
            details[name]["breakdown"] = _breakdown(part, language, resamples, seed)
    return values, details


def _breakdown(
    scores: pd.DataFrame, language: Language, resamples: int, seed: int
) -> dict[str, dict[str, Any]]:
    """The interview's truthful share by depth, by the profile's origin and by the kind of slot."""
    return {
        column: {
            value: {
                "truthful": measure_seeds(rows, language)["truthful"].mean(),
                "interval": interval(resampled_metrics(rows, resamples, seed)["truthful"]),
                "n": rows["id"].nunique(),
            }
            for value, rows in scores.groupby(column)
        }
        for column in ("depth", "origin", "slots")
    }
