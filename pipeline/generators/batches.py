"""The replies of a packed batch, and a step's dialogues as several such batches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from msgspec.structs import replace
from torch import Tensor

from ..engine.compute import ComputeSettings
from ..engine.modeling.packing import Span, indices
from ..sampling import chunks, within_budget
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
        rows: Span | list[int],
        position: int,
        views: Sequence[Span],
        presence: int | None = None,
    ) -> None:
        """`presence` is by default the turn's label."""
        turn = origin[1]
        marked, offset = dialogue.negatives[turn], len(self._ids)
        self._negatives += [(offset + marked[i], marked[i + 1]) for i in range(0, len(marked), 2)]
        self._rows += range(*rows) if isinstance(rows, Span) else rows
        self._ids += dialogue.targets(turn)
        self._sizes.append(len(self._ids) - offset)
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


# A dialogue's replies in groups that share an encoding, each with the tokens that it takes.
Pieces = Callable[[EncodedDialogue], Iterable[tuple[list[int], int]]]


def stretch_pieces(dialogue: EncodedDialogue) -> Iterator[tuple[list[int], int]]:
    """At most: the profiles and the turns once for each speaker, and the replies again."""
    for first, replies in dialogue.stretches():
        shared = [*dialogue.profiles, *dialogue.turns[first : replies[-1]]]
        yield replies, 2 * sum(map(len, shared)) + sum(len(dialogue.turns[r]) for r in replies)


def in_passes(
    pack: Callable[[Sequence[Any]], Any],
    pieces: Pieces,
    dialogues: Sequence[EncodedDialogue],
    compute: ComputeSettings,
) -> Iterator[Any]:
    """A dialogue that does not fit in one pass leaves some of its replies for the next."""
    for part in chunks(dialogues, compute.micro_batch_size):
        sized = ((index, *piece) for index, own in enumerate(part) for piece in pieces(own))
        for chosen in within_budget(sized, lambda piece: piece[2], compute.pass_tokens):
            replies: defaultdict[int, list[int]] = defaultdict(list)
            for index, turns, _ in chosen:
                replies[index] += turns
            yield pack([replace(part[index], replies=turns) for index, turns in replies.items()])
