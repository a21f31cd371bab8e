"""The metrics' names, in the order and form that people see them."""

from collections.abc import Mapping
from typing import Any

from ..sets import INTERVIEWS

METRICS = (
    *("ppl", "swap_gap", "f1", "bleu2", "distinct", "bpacc", "about_user", "about_robot"),
    *("entailed", "contradicted", "contradiction_ratio", "role_confusion"),
)
INTERVIEW_VERDICTS = ("truthful", "false", "dodged")
INTERVIEW_KINDS = ("open", "after_user", "leading", "about_user")
BY_THE_LABELLER = ("about_user", "about_robot")  # outside the interview
_LOWER_IS_BETTER = ("ppl", "contradicted", "contradiction_ratio", "role_confusion", "false")
INSTRUMENTS = {  # the classifier that a metric is read with
    "bpacc": "persona",
    **dict.fromkeys(("entailed", "contradicted", "contradiction_ratio", "role_confusion"), "judge"),
}


def metrics_of(set_name: str) -> tuple[str, ...]:
    """Those that a set can have. `about_user` means one thing in the interview, and one outside."""
    return (*INTERVIEW_VERDICTS, *INTERVIEW_KINDS) if set_name in INTERVIEWS else METRICS


def direction(set_name: str, metric: str) -> int:
    """1 if higher is better, -1 if lower is, and 0 for a metric that ranks no system."""
    if metric in (("dodged",) if set_name in INTERVIEWS else BY_THE_LABELLER):
        return 0  # a dodge is worse than the truth, and better than a falsehood
    return -1 if metric in _LOWER_IS_BETTER else 1


def describe_withheld(withheld: Mapping[str, str]) -> list[str]:
    """A sentence for each reason, from the reason of each metric."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in withheld.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"Withheld: {', '.join(own)}, since {reason}." for reason, own in by_reason.items()]


def describe_instruments(details: Mapping[str, Any]) -> list[str]:
    """What a reader of a run's figures must know of the classifiers behind them."""
    lines = describe_withheld(details.get("withheld", {}))
    judge = details["classifiers"].get("judge", {})
    if judge.get("n") == 0 and "turns" not in judge:
        lines.append(
            "The judge is a stock model that this run has no pairs to train or test. It misses "
            "most contradictions, so rely on the interview."
        )
    return lines


def format_metric(name: str, value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}" if name == "ppl" else f"{value:.3f}"
