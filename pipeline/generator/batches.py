"""A packed batch of dialogues, and the list of the replies in it."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ..modeling.packing import Route, Span, Tokens, indices
from .inputs import EncodedDialogue


class Targets(NamedTuple):
    rows: Tensor  # [targets]: the hidden states that predict them
    ids: Tensor  # [targets]


class Replies(NamedTuple):
    targets: Targets
    owners: Tensor  # [targets]: the reply that each belongs to
    negatives: Tensor  # [negatives, 2]: index of a target, token to penalise there
    origins: Tensor  # [replies, 2]: index of the dialogue, turn
    positions: Tensor  # [replies]: of the first token
    # [replies, views, 2]: the spans of the encoded row that each reply attends to. With fusion
    # these are the profiles and the context; for a branch, both profiles' words and the prefix;
    # otherwise the one prefix.
    views: Tensor
    presences: Tensor  # [replies]


class Fusion(NamedTuple):
    """The second row, which holds the replies, and what BPDG needs beyond it."""

    tokens: Tokens
    own: Route
    into_views: list[Route]
    context_targets: Targets
    profiles: Tensor  # [speakers, 2] spans
    attributes: Tensor  # [speakers, 5]
    has_sentences: Tensor  # [speakers]


class Batch(NamedTuple):
    tokens: Tokens
    route: Route
    replies: Replies
    counts: tuple[int, int, int]  # the losses' denominators: reply tokens, context tokens, replies
    fusion: Fusion | None = None
    choices: Tensor | None = None  # [replies, 2]: the last row of each reply and of its distractor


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
            Targets(indices(self._rows), indices(self._ids)),
            torch.repeat_interleave(indices(self._sizes)),
            indices(self._negatives).view(-1, 2),
            *map(indices, zip(*self._details, strict=True)),
        )

    def counts(self, context_tokens: int = 0) -> tuple[int, int, int]:
        return len(self._ids), context_tokens, len(self._sizes)


def next_tokens(turn: list[int]) -> list[int]:
    return turn[1:] + turn[:1]  # the boundary that opens a turn also ends it
