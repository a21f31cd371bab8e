"""The pointer while replies are written: it follows what each beam has written."""

import torch
from torch import Tensor

from ..generator.pointer import Pointer, Sources, Written
from ..generator.token_loss import Boosts
from ..records import Presence

# The pointer learnt from replies whose context called for their presence. A forced presence has
# no such help, least of all `user`, so the search scales the boosts.
_FORCED_STRENGTHS = {"user": 3.0, "robot": 1.5, "none": 1.0}


class PointerSteps:
    def __init__(
        self, pointer: Pointer, sources: Sources, presences: Tensor, force: Presence | None
    ) -> None:
        """`presences` is [contexts, beams]."""
        self._pointer, self._sources, self._presences = pointer, sources, presences
        self._strength = _FORCED_STRENGTHS[force or "none"]
        holds = presences.new_zeros(presences.numel(), sources.ids.shape[1], dtype=torch.bool)
        self._written = Written(holds, holds[:, 0].clone())  # a row a slot

    def step(self, states: Tensor, tokens: Tensor, slots: Tensor, parents: Tensor) -> Boosts:
        """For the live beams' states; see `beam_search.Step`."""
        contexts, beams = parents.shape
        origins = parents + torch.arange(contexts, device=parents.device)[:, None] * beams
        before = Written(*(part[origins.flatten()[slots]] for part in self._written))
        sources = self._sources.at(slots // beams)
        written = self._pointer.read_on(before, tokens, sources)
        for store, live in zip(self._written, written, strict=True):
            store[slots] = live
        ids, values = self._pointer(states, sources, written, self._presences.flatten()[slots])
        return Boosts(ids, values * self._strength)
