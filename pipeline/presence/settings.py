"""Settings of the presence labels."""

from dataclasses import dataclass

from ..checks import require_positive


@dataclass(frozen=True)
class LabelSettings:
    # The summed rarity, in nats, of the words that a reply must share with one profile sentence.
    sentence_threshold: float = 4.0

    def __post_init__(self) -> None:
        require_positive(self, "sentence_threshold")
