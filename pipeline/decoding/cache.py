"""The generator as a step function whose beams share their keys and values.

A context's prefix is stored once for all its beams. New keys and values are appended and never
reordered: a mask says which of them are each beam's ancestors.
"""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from ..generator.branched_layout import FIRST_BRANCH_ROLE, SEES_USER
from ..generator.concatenated_layout import ROBOT
from ..generator.fusion import fuse
from ..generator.transformer import Encoding, TransformerGenerator
from ..modeling.attention import Heads, Memory
from ..modeling.packing import Tokens, pad_spans
from .settings import DecodingSettings


class Contexts(NamedTuple):
    """Where replies start; see `Replies`."""

    positions: Tensor  # [contexts]
    views: Tensor  # [contexts, views, 2]
    presences: Tensor | None = None  # [contexts, beams], for a branched generator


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
    def __init__(
        self,
        generator: TransformerGenerator,
        contexts: Contexts,
        encoding: Encoding,
        settings: DecodingSettings,
    ) -> None:
        self._generator, self._beams = generator, settings.beams
        self._positions, self._weights = contexts.positions, encoding.weights
        views, room = contexts.views.unbind(1), settings.beams * settings.max_tokens
        if encoding.weights is None:  # one softmax over the views, which adjoin, and the reply
            prefix = torch.stack([views[0][:, 0], views[-1][:, 1]], 1)
            own, self._views = _gather(encoding.memory, prefix, room), []
        else:
            own = _gather(encoding.memory, torch.zeros_like(views[0]), room)
            self._views = [_gather(encoding.memory, spans) for spans in views]
        visible = own.visible.expand(-1, -1, settings.beams, -1)
        self._marks = self._positions.new_full((len(self._positions) * settings.beams,), ROBOT)
        if contexts.presences is not None:
            self._marks = FIRST_BRANCH_ROLE + contexts.presences.flatten()
            hidden = views[0].diff() * (contexts.presences != SEES_USER)  # [contexts, beams]
            places = torch.arange(visible.shape[3], device=visible.device)
            visible = visible & (places >= hidden[:, None, :, None])
        self._own = own._replace(visible=visible)

    def step(self, tokens: Tensor, slots: Tensor, parents: Tensor) -> Tensor:
        """What the output layer reads for each live beam; see `beam_search.Step`."""
        contexts, beams = parents.shape
        inherited = self._own.visible.take_along_dim(parents[:, None, :, None], 2)
        itself = torch.eye(beams, dtype=torch.bool, device=parents.device)
        visible = torch.cat([inherited, itself.expand(contexts, 1, -1, -1)], 3)
        self._own = self._own._replace(visible=visible)
        owners, used = slots // beams, visible.shape[3]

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
            if self._weights is None:
                return outputs[0]
            return fuse(outputs, self._weights[owners], self._generator.architecture)

        positions, self._positions = self._positions, self._positions + 1
        written = Tokens(tokens, positions[owners], self._marks[slots])
        return self._generator.continue_replies(written, router)
