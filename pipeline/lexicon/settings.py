"""Settings of the negative word sets."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from ..bounds import Count, NonNegative


@dataclass(frozen=True)
class Word2VecSettings:
    neighbours: Count = 5  # the most that a word gets
    min_similarity: Annotated[float, Meta(ge=-1, le=1)] = 0.55  # the cosine that a neighbour needs
    dimensions: Count = 64
    window: Count = 2  # narrow, so that neighbours are substitutes rather than topics
    min_count: Count = 5
    epochs: Count = 30


@dataclass(frozen=True)
class ConceptNetSettings:
    min_antonym_weight: NonNegative = 1.0  # lighter edges are mostly noise from a guessing game
