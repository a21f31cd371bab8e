"""How many drills are made."""

from dataclasses import dataclass

from ..bounds import Count


@dataclass(frozen=True)
class DrillSettings:
    dialogues: Count
    facts: Count = 4  # that one dialogue asks about, twice each
