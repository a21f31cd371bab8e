"""Keys and values that beams share.

A context's prefix is stored once for all its beams. New keys and values are never reordered: a mask
says which places hold each beam's ancestors, and a place that no beam sees any more is used again.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from ..modeling.attention import Heads, Memory, Mix, Router, softmax_attention
from ..modeling.packing import as_bias, pad_spans

_GRAIN = 16  # of the number of places, which suits the kernels
_LEAST_ROOM, _ROOM_IN_STEPS = 32, 3
_LIVE_SHARE = 0.75  # with fewer of its contexts live, a cache drops the others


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
        own = self._with_room(memory, *_places(prefixes))
        if hidden is not None:
            places = torch.arange(own.visible.shape[2], device=hidden.device)
            own = own._replace(visible=own.visible & (places >= hidden[:, :, None]))
        return BeamCache(own, [_gather(memory, *_places(view)) for view in views])

    def cache_of_paths(self, memory: Memory, paths: Tensor, sizes: Tensor) -> "BeamCache":
        """Each context's prefix is the first of its `paths`, [contexts, places] in the memory."""
        is_real = torch.arange(paths.shape[1], device=paths.device) < sizes[:, None]
        return BeamCache(self._with_room(memory, paths, is_real), [])

    def _with_room(self, memory: Memory, places: Tensor, is_real: Tensor) -> "_Store":
        # To see whether a store must grow, a search on a GPU would have to wait for it.
        room = self.count * self.max_tokens
        room = min(room, _room_for(self.count)) if places.is_cpu else room
        padding = (0, room + -(places.shape[1] + room) % _GRAIN)
        own = _gather(memory, F.pad(places, padding), F.pad(is_real, padding))
        return own._replace(visible=own.visible.expand(-1, self.count, -1))


class _Store(NamedTuple):
    layers: list[tuple[Tensor, Tensor]]  # keys and values, [contexts, heads, places, head width]
    visible: Tensor  # [contexts, 1 or beams, places]

    def keep(self, contexts: Tensor) -> "_Store":
        for layer, (keys, values) in enumerate(self.layers):  # in place, so as to free the old
            self.layers[layer] = keys.index_select(0, contexts), values.index_select(0, contexts)
        return self._replace(visible=self.visible[contexts])

    def grow(self, places: int) -> "_Store":
        for layer, (keys, values) in enumerate(self.layers):
            self.layers[layer] = F.pad(keys, (0, 0, 0, places)), F.pad(values, (0, 0, 0, places))
        return self._replace(visible=F.pad(self.visible, (0, places)))


def _room_for(beams: int) -> int:
    return max(_LEAST_ROOM, -(-_ROOM_IN_STEPS * beams // _GRAIN) * _GRAIN)


def _places(spans: Tensor) -> tuple[Tensor, Tensor]:
    places, is_real = (torch.from_numpy(p).to(spans.device) for p in pad_spans(spans.cpu().numpy()))
    return places, is_real


def _gather(memory: Memory, places: Tensor, is_real: Tensor) -> _Store:
    def laid_out(part: Tensor, like: Tensor) -> Tensor:
        heads = torch.arange(part.shape[1], device=part.device)[:, None]
        rows = places[:, None] * len(heads) + heads
        return F.embedding(rows, part.to(like.dtype).flatten(0, 1))

    # Under autocast, rotary positions leave the keys in float32.
    layers = [(laid_out(keys, values), laid_out(values, values)) for keys, values in memory]
    return _Store(layers, is_real[:, None])


class BeamCache:
    def __init__(self, own: _Store, views: list[_Store]) -> None:
        self._own, self._views = own, views
        self._contexts = torch.arange(len(own.visible), device=own.visible.device)  # still held
        # [contexts, places]: the value of `written` after each was written; 0 at a prefix's end.
        before = own.visible.any(1).cumsum(1)
        self._times = before - before[:, -1:]
        self.written = 0  # tokens of each beam

    def advance(self, slots: Tensor, parents: Tensor, mix: Mix | None = None) -> Router:
        """The attention of one more token of each live beam; see `beam_search.Step`."""
        beams = parents.shape[1]
        if slots.is_cpu:
            slots = self._drop_ended_contexts(slots, beams)
        places = self._take_places(slots, parents[self._contexts])
        contexts, key_heads, size, _ = self._own.layers[0][0].shape
        # Among the first two dimensions of a store: [live, key heads].
        blocks = (slots // beams * key_heads)[:, None] + torch.arange(
            key_heads, device=slots.device
        )
        key_rows = (blocks * size + places[:, None]).flatten()
        query_rows = (blocks * beams + slots[:, None] % beams).flatten()

        @cache
        def biases(window: int | None, shared_by: int, dtype: torch.dtype) -> list[Tensor]:
            own = self._own.visible
            if window:
                own = own & (self.written - self._times < window)[:, None]
            masks = own.repeat_interleave(shared_by, 1), *(view.visible for view in self._views)
            return [as_bias(mask[:, None]).to(dtype) for mask in masks]

        def router(layer: int, heads: Heads) -> Tensor:
            _, query_heads, width = shape = heads.queries.shape
            for kept, new in zip(self._own.layers[layer], (heads.keys, heads.values), strict=True):
                kept.view(-1, width).index_copy_(0, key_rows, new.reshape(-1, width).to(kept.dtype))
            # The heads that share keys ask together, so keys are stored and read once.
            asked = heads.queries.reshape(len(query_rows), -1).to(kept.dtype)
            queries = asked.new_zeros(contexts * key_heads * beams, asked.shape[1])
            queries = queries.index_copy_(0, query_rows, asked).view(contexts, key_heads, -1, width)
            own_biases, outputs = biases(heads.window, query_heads // key_heads, kept.dtype), []
            for store, bias in zip((self._own, *self._views), own_biases, strict=True):
                output = softmax_attention(heads.with_parts((queries, *store.layers[layer])), bias)
                rows = output.reshape(-1, asked.shape[1])
                outputs.append(rows.index_select(0, query_rows).view(shape))
            return mix(outputs) if mix else outputs[0]

        return router

    def _drop_ended_contexts(self, slots: Tensor, beams: int) -> Tensor:
        """Gives the slots as numbered among the contexts that stay."""
        live = (slots // beams).unique_consecutive()
        if len(live) < _LIVE_SHARE * len(self._contexts):
            kept = torch.searchsorted(self._contexts, live)
            self._own, *self._views = (store.keep(kept) for store in (self._own, *self._views))
            self._contexts, self._times = live, self._times[kept]
        return torch.searchsorted(self._contexts, slots // beams) * beams + slots % beams

    def _take_places(self, slots: Tensor, parents: Tensor) -> Tensor:
        """[live]: where each beam's new token goes. It then sees that, and what its parent saw."""
        contexts, beams = parents.shape
        sources = (parents + beams * torch.arange(contexts, device=slots.device)[:, None]).flatten()
        before = self._own.visible.flatten(0, 1)
        visible = before.new_zeros(before.shape).index_copy_(0, slots, before[sources[slots]])
        self._own = self._own._replace(visible=visible.unflatten(0, (contexts, beams)))
        is_taken = self._own.visible.view(torch.uint8).amax(1)
        if slots.is_cpu and is_taken.sum(1).max() + beams > is_taken.shape[1]:
            self._own = self._own.grow(room := _room_for(beams))
            is_taken, self._times = F.pad(is_taken, (0, room)), F.pad(self._times, (0, room))
        places = is_taken.argsort(dim=1, stable=True)[:, :beams]
        self.written += 1
        self._times.scatter_(1, places, self.written)
        self._own.visible.scatter_(2, places[:, :, None], True)
        return places.flatten()[slots]
