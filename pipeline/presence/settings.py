"""Settings of the presence labels."""

from dataclasses import dataclass

from ..bounds import Positive


@dataclass(frozen=True)
class LabelSettings:
    # The summed rarity, in nats, of the words that a reply must share with one profile sentence.
    sentence_threshold: Positive = 4.0
