"""Settings of the negative word sets."""

from dataclasses import dataclass

from ..checks import require_non_negative, require_positive


@dataclass(frozen=True)
class Word2VecSettings:
    neighbours: int = 5  # the most that a word gets
    min_similarity: float = 0.55  # cosine; a word with no close neighbour gets fewer
    dimensions: int = 64
    window: int = 2  # narrow, so that neighbours are substitutes rather than topics
    min_count: int = 5
    epochs: int = 30

    def __post_init__(self) -> None:
        require_positive(self, "neighbours", "dimensions", "window", "min_count", "epochs")
        if not -1 <= self.min_similarity <= 1:
            raise ValueError(f"min_similarity must be from -1 to 1, not {self.min_similarity}")


@dataclass(frozen=True)
class ConceptNetSettings:
    min_antonym_weight: float = 1.0  # lighter edges are mostly noise from a guessing game

    def __post_init__(self) -> None:
        require_non_negative(self, "min_antonym_weight")
