"""A sequence of profiles and turns whose tokens are marked with their role, and its branches."""

from collections.abc import Sequence

import numpy as np

from ..engine.modeling.packing import Span

ROLES = USER_PROFILE, ROBOT_PROFILE, USER, ROBOT = range(4)


def branch_windows(
    sequences: Sequence[Span], branches: Sequence[tuple[Span, Span]]
) -> list[np.ndarray]:
    """Each token sees its own sequence or branch up to itself, and a branch also its prefix."""
    starts = np.repeat([s.start for s in sequences], [s.size for s in sequences])
    own = np.stack([starts, np.arange(len(starts)) + 1], 1)
    prefixes = np.zeros_like(own)
    for branch, prefix in branches:
        own[branch.start : branch.end, 0] = branch.start
        prefixes[branch.start : branch.end] = prefix
    return [own, prefixes]
