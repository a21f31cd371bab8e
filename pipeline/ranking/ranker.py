"""The ranker: it gives candidates their signals, and orders them by a rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..records import Candidate, Exchange, Generation, Language, Presence
from .rule import LIKELIEST, Rule


@dataclass(frozen=True)
class Ranker:
    """Each kind of signal imports what it needs, so ranking stored candidates takes no torch."""

    rule: Rule = LIKELIEST
    relevance: Path | None = None  # the classifier's folder, for its signals
    language: Language | None = None  # for the signals of words
    device: str = "auto"

    def with_signals(
        self,
        exchanges: Sequence[Exchange],
        generations: Sequence[Generation],
        force: Presence | None = None,
    ) -> Sequence[Generation]:
        if self.relevance:
            from .relevance.scoring import score_candidates

            model, worker = self._relevance
            generations = score_candidates(model, exchanges, generations, worker, force)
        if self.language:
            from .signals import add_word_signals

            generations = add_word_signals(exchanges, generations, self.language)
        return generations

    def rank(self, candidates: Sequence[Candidate]) -> list[tuple[float, Candidate]]:
        """Each with its score, the reply first. Ties keep their order."""
        scored = [(self.rule.score(candidate), candidate) for candidate in candidates]
        return sorted(scored, key=lambda pair: -pair[0])

    @cached_property
    def _relevance(self) -> tuple[Any, Any]:
        from ..engine.modeling.devices import Worker
        from .relevance.scoring import load_relevance

        assert self.relevance
        return load_relevance(self.relevance), Worker.start(self.device)
