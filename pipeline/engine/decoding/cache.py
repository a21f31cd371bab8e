"""Keys and values that beams share.

A context's prefix is stored once for all its beams. New keys and values are appended and never
reordered: a mask says which of them are each beam's ancestors.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

from ..modeling.attention import Heads, Memory, Mix, Router, softmax_attention
from ..modeling.packing import pad_spans


@dataclass(frozen=True)
class Beams:
    """The shape of a search. A model is handed it, so an edit to the cache retrains nothing."""

    count: int  # for each context
    groups: int
    max_tokens: int

    def cache(
        self,
        memory: Memory,
        prefixes: Tensor,
        views: Sequence[Tensor] = (),
        hidden: Tensor | None = None,
    ) -> "BeamCache":
        """`prefixes` and each of `views` are [contexts, 2] spans of the memory.

        A beam attends to its prefix and itself in one softmax, and to each view in another.
        `hidden` is [contexts, beams]: how many of the prefix's first tokens a beam does not see.
        """
        own = _gather(memory, *_places(prefixes), room=self.count * self.max_tokens)
        visible = own.visible.expand(-1, -1, self.count, -1)
        if hidden is not None:
            places = torch.arange(visible.shape[3], device=visible.device)
            visible = visible & (places >= hidden[:, None, :, None])
        seen = [_gather(memory, *_places(view)) for view in views]
        return BeamCache(own._replace(visible=visible), seen)

    def cache_of_paths(self, memory: Memory, paths: Tensor, sizes: Tensor) -> "BeamCache":
        """Each context's prefix is the first of its `paths`, [contexts, places] in the memory."""
        is_real = torch.arange(paths.shape[1], device=paths.device) < sizes[:, None]
        own = _gather(memory, paths, is_real, room=self.count * self.max_tokens)
        return BeamCache(own._replace(visible=own.visible.expand(-1, -1, self.count, -1)), [])


class _Store(NamedTuple):
    layers: list[tuple[Tensor, Tensor]]  # keys and values, [contexts, heads, places, head width]
    visible: Tensor  # [contexts, 1, 1 or beams, places in use]


def _places(spans: Tensor) -> tuple[Tensor, Tensor]:
    places, is_real = (torch.from_numpy(p).to(spans.device) for p in pad_spans(spans.cpu().numpy()))
    return places, is_real


def _gather(memory: Memory, places: Tensor, is_real: Tensor, room: int = 0) -> _Store:
    """Each context's places of the memory, with room for more after them."""
    contexts, used = places.shape

    def laid_out(part: Tensor) -> Tensor:
        store = part.new_empty(contexts, part.shape[1], used + room, part.shape[2])
        gathered = part.index_select(0, places.flatten()).unflatten(0, places.shape)
        store[:, :, :used] = gathered.transpose(1, 2)
        return store

    layers = [(laid_out(keys), laid_out(values)) for keys, values in memory]
    return _Store(layers, is_real[:, None, None])


class BeamCache:
    def __init__(self, own: _Store, views: list[_Store]) -> None:
        self._own, self._views = own, views
        self._is_prefix = own.visible.any(2, keepdim=True)
        self.written = 0  # tokens of each beam

    def advance(self, slots: Tensor, parents: Tensor, mix: Mix | None = None) -> Router:
        """The attention of one more token of each live beam; see `beam_search.Step`."""
        contexts, beams = parents.shape
        inherited = self._own.visible.take_along_dim(parents[:, None, :, None], 2)
        itself = torch.eye(beams, dtype=torch.bool, device=parents.device)
        visible = torch.cat([inherited, itself.expand(contexts, 1, -1, -1)], 3)
        self._own = self._own._replace(visible=visible)
        self.written += 1
        used = visible.shape[3]

        def by_context(live: Tensor) -> Tensor:
            """[live, heads, width] to [contexts, heads, beams, width], zero for ended beams."""
            if len(live) < contexts * beams:
                live = live.new_zeros(contexts * beams, *live.shape[1:]).index_copy_(0, slots, live)
            return live.unflatten(0, (contexts, beams)).transpose(1, 2)

        @cache
        def masks(window: int | None, shared_by: int) -> list[Tensor]:
            own = visible & (self._distances() < window) if window else visible
            return [own.repeat(1, 1, shared_by, 1), *(view.visible for view in self._views)]

        def router(layer: int, heads: Heads) -> Tensor:
            for kept, new in zip(self._own.layers[layer], (heads.keys, heads.values), strict=True):
                kept[:, :, used - beams : used] = by_context(new)
            # The heads that share keys ask together, so keys are stored and read once.
            shared_by = heads.queries.shape[1] // heads.keys.shape[1]
            queries = by_context(heads.queries).unflatten(1, (-1, shared_by)).flatten(2, 3)
            outputs = []
            stores = (self._own, *self._views)
            for store, mask in zip(stores, masks(heads.window, shared_by), strict=True):
                seen = (part[:, :, : mask.shape[3]] for part in store.layers[layer])
                output = softmax_attention(heads.with_parts((queries, *seen)), mask)
                output = output.unflatten(2, (shared_by, beams)).permute(0, 3, 1, 2, 4)
                outputs.append(output.flatten(0, 1).index_select(0, slots).flatten(1, 2))
            return mix(outputs) if mix else outputs[0]

        return router

    def _distances(self) -> Tensor:
        """[contexts, 1, 1, places]: from each place to the newest token."""
        before = self._is_prefix.flip(3).cumsum(3).flip(3) + self.written - 1
        steps = torch.arange(self.written - 1, -1, -1, device=before.device)
        since = steps.repeat_interleave(self._own.visible.shape[2])
        return torch.cat([before, since.expand(len(before), 1, 1, -1)], 3)
