"""Settings of the negative word sets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Word2VecSettings:
    neighbours: int = 5  # the most that a word gets
    min_similarity: float = 0.55  # cosine; a word with no close neighbour gets fewer
    dimensions: int = 64
    window: int = 2  # narrow, so that neighbours are substitutes rather than topics
    min_count: int = 5
    epochs: int = 30

    def __post_init__(self) -> None:
        for name in ("neighbours", "dimensions", "window", "min_count", "epochs"):
            if (value := getattr(self, name)) < 1:
                raise ValueError(f"{name} must be at least 1, not {value}")
        if not -1 <= self.min_similarity <= 1:
            raise ValueError(f"min_similarity must be from -1 to 1, not {self.min_similarity}")


@dataclass(frozen=True)
class ConceptNetSettings:
    min_antonym_weight: float = 1.0  # lighter edges are mostly noise from a guessing game

    def __post_init__(self) -> None:
        if not self.min_antonym_weight >= 0:
            raise ValueError(
                f"min_antonym_weight must be at least 0, not {self.min_antonym_weight}"
            )
