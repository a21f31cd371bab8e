"""The metrics' names, in the order and form that people see them."""

METRICS = ("ppl", "f1", "bleu2", "distinct", "bpacc", "entailed", "contradicted")
LOWER_IS_BETTER = ("ppl", "contradicted")


def format_metric(name: str, value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}" if name == "ppl" else f"{value:.3f}"
