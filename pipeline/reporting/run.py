"""Everything that the report says about a run, as the stages stored it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..records import Exchange, Generation, Language


@dataclass(frozen=True)
class ShownReply:
    """What one system, with the first seed, made of one exchange."""

    generation: Generation
    scores: Mapping[str, Any]  # the chosen reply's row of the system's scores


@dataclass(frozen=True)
class FinishedRun:
    preset: str
    language: Language
    systems: Sequence[str]  # without the human row
    seeds: Sequence[int]
    summary: Mapping[str, Any]
    details: Mapping[str, Any]
    card: Mapping[str, Any]
    provenance: Mapping[str, Any]
    stages: Mapping[str, Any]  # as dvc.yaml defines them
    curves: Mapping[str, Sequence[Sequence[Mapping[str, str]]]]  # a model's CSV rows, by seed
    sets: Mapping[str, Sequence[Exchange]]
    shown: Sequence[Exchange]  # `contexts.choose_contexts`; the first is the case study
    answers: Mapping[str, Mapping[str, ShownReply]]  # by system, then by the id of a shown exchange

    @property
    def references(self) -> list[str]:
        """The rows of the summary that no system wrote: the corpus's own replies."""
        return [name for name in self.summary if name not in self.systems]

    def systems_on_all_of(self, set_name: str) -> list[str]:
        """A forced variant may answer only a part of the tests."""
        sizes = {s: self.details["systems"][s].get(set_name, {}).get("n") for s in self.systems}
        return [system for system in self.systems if sizes[system] == len(self.sets[set_name])]
