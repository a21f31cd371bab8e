"""The metrics' names, in the order and form that people see them."""

METRICS = (
    *("ppl", "swap_gap", "f1", "bleu2", "distinct", "bpacc", "about_user", "about_robot"),
    *("entailed", "contradicted", "contradiction_ratio", "role_confusion"),
)
LOWER_IS_BETTER = ("ppl", "contradicted", "contradiction_ratio", "role_confusion")
WITHOUT_DIRECTION = ("about_user", "about_robot")  # they describe a system, and do not rank it


def format_metric(name: str, value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}" if name == "ppl" else f"{value:.3f}"
