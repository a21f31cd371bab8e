"""The replies of a packed batch, and a step's dialogues as several such batches."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ..engine.compute import ComputeSettings
from ..engine.modeling.packing import Span, indices
from ..sampling import chunks
from .inputs import EncodedDialogue


class Replies(NamedTuple):
    rows: Tensor  # [targets]: the hidden states that predict the replies' tokens
    ids: Tensor  # [targets]: those tokens
    owners: Tensor  # [targets]: the reply that each belongs to
    negatives: Tensor  # [negatives, 2]: index of a target, token to penalise there
    origins: Tensor  # [replies, 2]: index of the dialogue, turn
    positions: Tensor  # [replies]: of the first token
    views: Tensor  # [replies, views, 2]: the spans of the encoded row that each reply attends to
    presences: Tensor  # [replies]

    @property
    def counts(self) -> tuple[int, int]:
        """The denominators of the losses: tokens, and replies."""
        return len(self.ids), len(self.positions)


class ReplyList:
    def __init__(self) -> None:
        self._rows: list[int] = []
        self._ids: list[int] = []
        self._sizes: list[int] = []
        self._negatives: list[tuple[int, int]] = []
        self._details: list[tuple[tuple[int, int], int, Sequence[Span], int]] = []

    def add(
        self,
        dialogue: EncodedDialogue,
        origin: tuple[int, int],
        span: Span,
        position: int,
        views: Sequence[Span],
        presence: int | None = None,
    ) -> None:
        """`presence` is by default the turn's label."""
        turn = origin[1]
        marked, offset = dialogue.negatives[turn], len(self._ids)
        self._negatives += [(offset + marked[i], marked[i + 1]) for i in range(0, len(marked), 2)]
        self._rows += range(*span)
        self._ids += next_tokens(dialogue.turns[turn])
        self._sizes.append(span.size)
        presence = dialogue.presences[turn] if presence is None else presence
        self._details.append((origin, position, views, presence))

    def finish(self) -> Replies:
        return Replies(
            indices(self._rows),
            indices(self._ids),
            torch.repeat_interleave(indices(self._sizes)),
            indices(self._negatives).view(-1, 2),
            *map(indices, zip(*self._details, strict=True)),
        )


def next_tokens(turn: list[int]) -> list[int]:
    return turn[1:] + turn[:1]  # the boundary that opens a turn also ends it


def in_passes(
    pack: Callable[[Sequence[Any]], Any], dialogues: Sequence[Any], compute: ComputeSettings
) -> Iterator[Any]:
    return map(pack, chunks(dialogues, compute.micro_batch_size))
