"""Settings of the presence labels."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LabelSettings:
    # The summed rarity, in nats, of the words that a reply must share with one profile sentence.
    sentence_threshold: float = 4.0

    def __post_init__(self) -> None:
        if not self.sentence_threshold > 0:
            raise ValueError(f"sentence_threshold must be above 0, not {self.sentence_threshold}")
