"""What raters are asked, and the figures that their answers become."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..records import Exchange

Rating = int | str


@dataclass(frozen=True)
class Criterion:
    paper: int
    choices: tuple[Rating, ...]
    measures: dict[str, tuple[float, ...]]  # for each reported column, what each choice counts as


def _scale(paper: int, measure: str, *points: int) -> Criterion:
    return Criterion(paper, points, {measure: points})


CRITERIA = {
    "fluency": _scale(1, "fluency", 0, 1, 2),
    "bilateral_consistency": _scale(1, "bilateral_consistency", 0, 1, 2),
    "context_consistency": _scale(1, "context_consistency", 0, 1, 2),
    "consistency_label": Criterion(
        2,
        ("consistent", "neutral", "contradictory"),
        {"consistent": (1, 0, 0), "contradictory": (0, 0, 1)},
    ),
    "fluency_1_to_3": _scale(2, "fluency_1_to_3", 1, 2, 3),
}
PAPERS = {f"paper{n}": [name for name, c in CRITERIA.items() if c.paper == n] for n in (1, 2)}


def choose_criteria(asked: Sequence[str], exchanges: Sequence[Exchange]) -> tuple[str, ...]:
    """Those asked for, by name or by paper. By default, all that the profiles allow."""
    has_what_it_needs = {
        "bilateral_consistency": any(e.robot.text or e.user.text for e in exchanges),
        "consistency_label": any(e.robot.text for e in exchanges),
    }
    possible = [name for name in CRITERIA if has_what_it_needs.get(name, True)]
    chosen = [name for word in asked for name in PAPERS.get(word, [word])] or possible
    for name in chosen:
        if name not in possible:
            raise InputError(f"{name} cannot be rated: these contexts lack the profiles for it")
    return tuple(name for name in CRITERIA if name in chosen)
