"""The last row that a backbone encoded, so that a conversation is not read again at each turn."""

from typing import TYPE_CHECKING, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from .attention import Heads, Memory, Router
from .packing import Tokens

if TYPE_CHECKING:
    from .backbone import Backbone


class _Row(NamedTuple):
    inputs: list[Tensor]  # each has a row for each token
    states: Tensor
    memory: Memory


class Recall:
    """In every generator's row, the ids, positions and marks so far settle what a token sees."""

    def __init__(self) -> None:
        self._last: _Row | None = None

    def encode(
        self, backbone: "Backbone", tokens: Tokens, extra: Tensor | None, router: Router
    ) -> Tensor:
        """As `backbone(tokens, extra, router)`."""
        inputs = [torch.stack(tokens, 1), *([] if extra is None else [extra])]
        last, memory = self._last, Memory()
        known = _known_tokens(last.inputs, inputs) if last else 0

        def after_the_known(layer: int, heads: Heads) -> Tensor:
            if last and known:
                pairs = zip(last.memory[layer], (heads.keys, heads.values), strict=True)
                queries = F.pad(heads.queries, (0, 0, 0, 0, known, 0))
                heads = heads.with_parts(
                    [queries, *(torch.cat([old[:known], new]) for old, new in pairs)]
                )
            memory.append((heads.keys, heads.values))
            return router(layer, heads)[known:]

        rest = Tokens(*(part[known:] for part in tokens))
        states = backbone(rest, extra if extra is None else extra[known:], after_the_known)
        states = torch.cat([last.states[:known], states]) if last else states
        self._last = _Row(inputs, states, memory)
        return states


def _known_tokens(before: list[Tensor], now: list[Tensor]) -> int:
    size = min(len(before[0]), len(now[0]) - 1)  # a backbone needs one token to run on
    same = [(old[:size] == new[:size]).all(1) for old, new in zip(before, now, strict=True)]
    return int(torch.stack(same).all(0).cumprod(0).sum())
