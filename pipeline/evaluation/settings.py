"""Which replies are evaluated, how one candidate is chosen, and how metrics are taken."""

from dataclasses import dataclass
from typing import Literal

from ..checks import require_non_negative, require_positive, require_share


@dataclass(frozen=True)
class SetSettings:
    """The most replies in each set."""

    random: int
    biased: int
    tuning: int  # from dev: settles the selection's weights
    calibration: int  # from dev: settles the judge's threshold
    whole: int = 10_000  # from the test: scored for their likelihood alone

    def __post_init__(self) -> None:
        require_positive(self, "random", "tuning", "calibration", "whole")
        require_non_negative(self, "biased")


@dataclass(frozen=True)
class SelectionSettings:
    cmim_weight: float | Literal["dev"]  # lambda 3 of eq. 32
    cmim_weight_choices: tuple[float, ...]
    length_penalty: float | Literal["dev"]
    length_penalty_choices: tuple[float, ...]

    def __post_init__(self) -> None:
        for field in ("cmim_weight_choices", "length_penalty_choices"):
            if not getattr(self, field):
                raise ValueError(f"{field} must list at least one number")


@dataclass(frozen=True)
class MetricSettings:
    human_contradiction_rate: float
    resamples: int

    def __post_init__(self) -> None:
        require_share(self, "human_contradiction_rate")
        require_positive(self, "resamples")
