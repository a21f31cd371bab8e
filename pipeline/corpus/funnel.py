"""What became of each file's records, as `funnel.json` has it and in words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from .splits import SPLITS


@dataclass
class Funnel:
    source: str
    format: str
    read: int = 0
    kept: dict[str, int] = field(default_factory=dict)  # by split
    dropped: dict[str, int] = field(default_factory=dict)  # by reason
    ignored: dict[str, int] = field(default_factory=dict)  # parts of records or files, by kind

    def count(self, outcome: str, number: int) -> None:
        """An outcome is a split, or the reason for a drop."""
        counts = self.kept if outcome in SPLITS else self.dropped
        counts[outcome] = counts.get(outcome, 0) + number


def describe_funnels(funnels: Mapping[str, Funnel]) -> Iterator[str]:
    for split in filter(funnels.__contains__, SPLITS):
        funnel = funnels[split]
        yield f"{split}: read {funnel.read:,} records of {funnel.source} ({funnel.format})"
        fates = {"kept": funnel.kept, "dropped": funnel.dropped, "ignored": funnel.ignored}
        for fate, counts in fates.items():
            largest_first = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
            listed = ", ".join(f"{name} {number:,}" for name, number in largest_first)
            yield f"  {fate}: {listed or 'nothing'}"
