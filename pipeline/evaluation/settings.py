"""Which replies are evaluated, and how metrics are taken."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from ..bounds import Count, CountOrZero, Share


@dataclass(frozen=True)
class SetSettings:
    """The most replies in each set."""

    random: Count
    biased: CountOrZero
    tuning: Count  # from dev: settles the selection's weights
    calibration: Count  # from dev: settles the judge's threshold
    whole: Count = 10_000  # from the test: scored for their likelihood alone


@dataclass(frozen=True)
class InterviewSettings:
    """In cases, of five questions each."""

    cases: Annotated[int, Meta(ge=2)]
    dev_cases: CountOrZero = 0  # of the part to choose settings on


@dataclass(frozen=True)
class MetricSettings:
    human_contradiction_rate: Share
    resamples: Count
