"""The report as Markdown."""

from typing import Any

from ..evaluation.names import METRICS, format_metric


def render(preset: str, summary: dict[str, Any], details: dict[str, Any]) -> str:
    lines = [f"# Results: {preset}", ""]
    if details["origin"] == "demo":
        lines += ["The corpus is synthetic.", ""]
    for name in ("random", "biased"):
        lines += [f"## {name}", "", "|system|" + "|".join(METRICS) + "|", "|-" * 8 + "|"]
        for system, sets in summary.items():
            cells = (format_metric(m, sets[name].get(m)) for m in METRICS)
            lines.append(f"|{system}|" + "|".join(cells) + "|")
    return "\n".join(lines) + "\n"
