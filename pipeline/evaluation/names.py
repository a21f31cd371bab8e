"""The metrics' names, in the order and form that people see them."""

from collections.abc import Mapping

METRICS = (
    *("ppl", "swap_gap", "f1", "bleu2", "distinct", "bpacc", "about_user", "about_robot"),
    *("entailed", "contradicted", "contradiction_ratio", "role_confusion"),
)
LOWER_IS_BETTER = ("ppl", "contradicted", "contradiction_ratio", "role_confusion")
WITHOUT_DIRECTION = ("about_user", "about_robot")  # they describe a system, and do not rank it
INSTRUMENTS = {  # the classifier that a metric is read with
    "bpacc": "persona",
    **dict.fromkeys(("entailed", "contradicted", "contradiction_ratio", "role_confusion"), "judge"),
}


def describe_withheld(withheld: Mapping[str, str]) -> list[str]:
    """A sentence for each reason, from the reason of each metric."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in withheld.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"Withheld: {', '.join(own)}, since {reason}." for reason, own in by_reason.items()]


def format_metric(name: str, value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}" if name == "ppl" else f"{value:.3f}"
