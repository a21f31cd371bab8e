"""Which system leads the interview, and whether `compare` finds its lead beyond noise."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..audit.comparison import MetricChange, compare_results
from ..audit.results import Results
from ..sets import INTERVIEW
from .overview import Summary, ranking

_USUAL_BASELINES = ("chat_sft", "mle")


@dataclass(frozen=True)
class Lead:
    leader: str
    truthful: float
    baseline: str | None
    margins: Mapping[str, MetricChange]  # over the runner-up, and then over the baseline

    @property
    def headline(self) -> str:
        if not self.margins:
            return f"{self.leader} is the only system in the interview."
        runner_up, margin = next(iter(self.margins.items()))
        if not round(margin.change, 9):
            return f"{self.leader} and {runner_up} tie for the lead in the interview."
        joint = "and" if margin.verdict == "better" else "but"
        return f"{self.leader} leads the interview, {joint} its lead {noise_in(margin)}."

    @property
    def sentences(self) -> list[str]:
        subject = f"{self.leader}, the baseline," if self.leader == self.baseline else self.leader
        sentences = [f"{subject} is truthful in {self.truthful:.3f} of its answers."]
        for place, (name, margin) in enumerate(self.margins.items()):
            roles = ["runner-up"] * (place == 0) + ["baseline"] * (name == self.baseline)
            assert margin.interval and margin.p is not None  # a share always has both
            low, high = margin.interval
            p = "< 0.001" if margin.p < 0.001 else f"= {margin.p:.3f}"
            sentences.append(
                f"Its margin of {abs(margin.change):.3f} over the {' and '.join(roles)}, {name}, "
                f"{noise_in(margin)} (95% interval {low:+.3f} to {high:+.3f}; corrected p {p})."
            )
        return sentences


def noise_in(margin: MetricChange) -> str:
    return "is beyond noise" if margin.verdict == "better" else "could be noise"


def find_lead(
    summary: Summary,
    details: dict[str, Any],
    provenance: dict[str, Any],
    scores_of: Callable[[str], pd.DataFrame],
) -> Lead:
    """From what git keeps of a run that has an interview."""
    leader, *others = ranking(summary)
    params = provenance["params"]
    baseline = choose_baseline((s for s in summary if INTERVIEW in summary[s]), params["systems"])
    rivals = [name for name in others if name in (others[0], baseline)]
    run = Results("", params, details, provenance, {s: scores_of(s) for s in (leader, *rivals)})
    margins = {
        rival: change
        for rival in rivals
        for change in compare_results(run, run, (rival, leader), 0).metrics
        if (change.set, change.metric) == (INTERVIEW, "truthful")
    }
    return Lead(leader, summary[leader][INTERVIEW]["truthful"], baseline, margins)


def choose_baseline(systems: Iterable[str], rows: Mapping[str, Any]) -> str | None:
    """What the user would have without this run, or else the plainest training."""
    models = {name: rows[name].get("model") or {} for name in systems}
    brought = [name for name, own in models.items() if own.get("kind") in ("endpoint", "file")]
    prompted = [name for name, own in models.items() if own.get("train") is False]
    return next((name for name in (*brought, *prompted, *_USUAL_BASELINES) if name in models), None)
