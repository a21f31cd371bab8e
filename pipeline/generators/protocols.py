"""How the rest of the pipeline uses a generator: text in, text out."""

from collections.abc import Sequence
from typing import Protocol

from ..records import Exchange, Generation, Likelihood, Presence


class Generator(Protocol):
    def candidates(
        self, exchanges: Sequence[Exchange], force: Presence | None = None
    ) -> list[Generation]: ...


class Scorer(Protocol):
    """For perplexity and `swap_gap`."""

    @property
    def reads_user(self) -> bool:
        """Whether the user's profile can change a score."""

    def log_probs(self, exchanges: Sequence[Exchange]) -> list[Likelihood]:
        """Of the gold replies."""
