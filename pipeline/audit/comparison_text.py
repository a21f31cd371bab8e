"""A comparison for people: plain text for a terminal, or Markdown for a pull request."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, get_args

from ..errors import printable
from ..evaluation.names import format_metric
from ..markup import markdown_table
from .comparison import Comparison, MetricChange, Outcome

_HEADER = ("system", "set", "metric", "before", "after", "change", "95% interval", "p", "verdict")
_NUMERIC = range(3, 8)
_HASH_DIGITS = 12
_METHOD = (
    "Intervals: paired bootstrap over dialogues, one metric at a time. "
    "p and verdicts: after Holm's correction for {} tests. "
    "Neither covers the luck of a training seed."
)

Quote = Callable[[str], str]


def as_text(comparison: Comparison) -> str:
    blocks = [_headline(comparison, str)]
    if rows := _rows(comparison):
        blocks += ["\n".join("  ".join(row).rstrip() for row in rows), _method(comparison)]
    for title, items in _lists(comparison, str):
        lines = (f"  {line}" for item in items for line in item.split("\n"))
        blocks.append("\n".join([title, *lines]))
    return printable("\n\n".join(blocks))


def as_markdown(comparison: Comparison) -> str:
    blocks = [f"### {_headline(comparison, _code)}"]
    if rows := _rows(comparison):
        blocks += [markdown_table(rows, _NUMERIC), _method(comparison)]
    for title, items in _lists(comparison, _code):
        blocks += [f"**{title}**", "\n".join("- " + i.replace("\n  ", "\n  - ") for i in items)]
    return printable("\n\n".join(blocks))


def _code(text: str) -> str:
    """A code span, in which no markup, link or mention acts."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{text}{fence}" if len(fence) == 1 else f"{fence} {text} {fence}"


def _headline(comparison: Comparison, quote: Quote) -> str:
    verdicts = [change.verdict for change in comparison.metrics]
    counts = {name: verdicts.count(name) for name in get_args(Outcome)}
    counts["refused"] = sum(len(refusal.metrics) for refusal in comparison.refused)
    told = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    if comparison.before == comparison.after:
        return f"In {quote(comparison.after)}: {told}"
    return f"From {quote(comparison.before)} to {quote(comparison.after)}: {told}"


def _method(comparison: Comparison) -> str:
    return _METHOD.format(sum(change.p is not None for change in comparison.metrics))


def _rows(comparison: Comparison) -> list[list[str]]:
    """The header and each metric that moved, padded; empty if none moved."""
    moved = [_cells(change) for change in comparison.metrics if change.verdict != "same"]
    rows = [_HEADER, *moved] if moved else []
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        [c.rjust(widths[i]) if i in _NUMERIC else c.ljust(widths[i]) for i, c in enumerate(row)]
        for row in rows
    ]


def _cells(change: MetricChange) -> Sequence[str]:
    def signed(value: float) -> str:
        return ("-" if value < 0 else "+") + format_metric(change.metric, abs(value))

    return (
        change.system,
        change.set,
        change.metric,
        format_metric(change.metric, change.before),
        format_metric(change.metric, change.after),
        signed(change.change),
        " to ".join(map(signed, change.interval)) if change.interval else "-",
        "-" if change.p is None else "<0.001" if change.p < 0.001 else f"{change.p:.3f}",
        change.verdict,
    )


def _lists(comparison: Comparison, quote: Quote) -> Iterator[tuple[str, list[str]]]:
    def value(content: Any) -> str:
        return "unset" if content is None else quote(json.dumps(content, ensure_ascii=False))

    def digest(content: str | None) -> str:
        return quote(content[:_HASH_DIGITS]) if content else "absent"

    refused: dict[str, list[str]] = {}
    for refusal in comparison.refused:
        cause = f"{', '.join(refusal.metrics)} on {refusal.set}: {refusal.reason}"
        refused.setdefault(cause, []).append(refusal.system)
    shared: dict[str, list[str]] = {}
    for own in comparison.shared:
        sizes = f"{own.set}: {own.compared:,} of {own.before:,} and {own.after:,}"
        shared.setdefault(sizes, []).append(own.system)
    lists = {
        "Compared on the replies that both test sets have": [
            f"{sizes} ({', '.join(systems)})" for sizes, systems in shared.items()
        ],
        "Not compared": [f"{cause} ({', '.join(systems)})" for cause, systems in refused.items()],
        "Notes": list(map(quote, comparison.notes)),
        "Params": [
            f"{quote(c.name)}: {value(c.before)} -> {value(c.after)}" for c in comparison.params
        ],
        "Data": [
            f"{quote(c.name)}: {digest(c.before)} -> {digest(c.after)}" for c in comparison.data
        ],
        "Software": [f"{c.name}: {c.before} -> {c.after}" for c in comparison.software],
        "Models with other weights": comparison.retrained,
        "Replies that changed most": [
            ", ".join(
                [f"{quote(r.id)} {r.system}", *(f"{k} {v:+.2f}" for k, v in r.changes.items())]
            )
            + f"\n  before: {value(r.before)}\n  after:  {value(r.after)}" * (r.before is not None)
            for r in comparison.replies
        ],
    }
    return ((title, items) for title, items in lists.items() if items)
