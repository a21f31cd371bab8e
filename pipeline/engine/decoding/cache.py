"""Keys and values that beams share.

A context's prefix is stored once for all its beams. New keys and values are appended and never
reordered: a mask says which of them are each beam's ancestors.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from ..modeling.attention import Heads, Memory, Mix, Router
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
        own = _gather(memory, prefixes, room=self.count * self.max_tokens)
        visible = own.visible.expand(-1, -1, self.count, -1)
        if hidden is not None:
            places = torch.arange(visible.shape[3], device=visible.device)
            visible = visible & (places >= hidden[:, None, :, None])
        return BeamCache(own._replace(visible=visible), [_gather(memory, view) for view in views])


class _Store(NamedTuple):
    layers: list[tuple[Tensor, Tensor]]  # keys and values, [contexts, heads, places, head width]
    visible: Tensor  # [contexts, 1, 1 or beams, places in use]


def _gather(memory: Memory, spans: Tensor, room: int = 0) -> _Store:
    """Each context's span of the memory, with room for more places after it."""
    padded = pad_spans(spans.cpu().numpy())
    places, is_real = (torch.from_numpy(part).to(spans.device) for part in padded)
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

        def router(layer: int, heads: Heads) -> Tensor:
            for store, new in zip(self._own.layers[layer], (heads.keys, heads.values), strict=True):
                store[:, :, used - beams : used] = by_context(new)
            queries, outputs = by_context(heads.queries), []
            for layers, mask in (self._own, *self._views):
                keys, values = (part[:, :, : mask.shape[3]] for part in layers[layer])
                output = F.scaled_dot_product_attention(
                    queries, keys, values, mask, scale=heads.scale
                )
                outputs.append(output.transpose(1, 2).flatten(0, 1).index_select(0, slots))
            return mix(outputs) if mix else outputs[0]

        return router
