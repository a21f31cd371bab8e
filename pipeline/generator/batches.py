"""Encoded dialogues packed for the generator, so that each context is encoded once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..modeling.packing import Block, Route, Row, Span, Tokens, causal_route, indices, route
from .inputs import EncodedDialogue

# Marks without fusion. With it, a token's mark is its speaker's number in the batch, from 1.
ROLES = PROFILE, USER, ROBOT = range(3)
NO_SPEAKER = 0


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
    # these are the user's profile, the robot's and the context; without, the one prefix.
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
    fusion: Fusion | None
    counts: tuple[int, ...]  # the losses' denominators: reply tokens, context tokens, replies


class _ReplyList:
    def __init__(self) -> None:
        self.rows: list[int] = []
        self.ids: list[int] = []
        self.sizes: list[int] = []
        self.negatives: list[tuple[int, int]] = []
        self.details: list[tuple[tuple[int, int], int, Sequence[Span], int]] = []

    def add(
        self,
        dialogue: EncodedDialogue,
        origin: tuple[int, int],
        span: Span,
        position: int,
        views: Sequence[Span],
    ) -> None:
        turn = origin[1]
        marked = dialogue.negatives[turn]
        offset = len(self.ids)
        self.negatives += [(offset + marked[i], marked[i + 1]) for i in range(0, len(marked), 2)]
        self.rows += range(*span)
        self.ids += _next_tokens(dialogue.turns[turn])
        self.sizes.append(span.size)
        self.details.append((origin, position, views, dialogue.presences[turn]))

    def finish(self) -> Replies:
        return Replies(
            Targets(indices(self.rows), indices(self.ids)),
            torch.repeat_interleave(indices(self.sizes)),
            indices(self.negatives).view(-1, 2),
            *map(indices, zip(*self.details, strict=True)),
        )


def _next_tokens(turn: list[int]) -> list[int]:
    return turn[1:] + turn[:1]  # the boundary that opens a turn also ends it


def pack_concatenated(dialogues: Sequence[EncodedDialogue]) -> Batch:
    """For each speaker as the robot: its profile, then the turns, with its replies in place."""
    row, replies, segments = Row(), _ReplyList(), []
    for index, dialogue in enumerate(dialogues):
        for first, turns in dialogue.stretches():
            for robot in (0, 1):
                if not (own := [turn for turn in turns if dialogue.speakers[turn] == robot]):
                    continue
                start = row.add(dialogue.profiles[robot], 0, PROFILE).start
                for turn in range(first, own[-1] + 1):
                    position = len(row) - start
                    role = ROBOT if dialogue.speakers[turn] == robot else USER
                    span = row.add(dialogue.turns[turn], position, role)
                    if turn in own:
                        prefix = Span(start, span.start)
                        replies.add(dialogue, (index, turn), span, position, [prefix])
                segments.append(Span(start, len(row)))
    counts = (len(replies.ids), 0, len(replies.sizes))
    return Batch(row.tokens(), causal_route(segments), replies.finish(), None, counts)


def pack_fused(dialogues: Sequence[EncodedDialogue]) -> Batch:
    """Profiles and contexts in one row; in a second, both speakers' replies, which attend to it."""
    row, reply_row, replies = Row(), Row(), _ReplyList()
    profiles: list[Span] = []
    contexts: list[Span] = []
    context_ids: list[int] = []
    reply_spans: list[Span] = []
    blocks: tuple[list[Block], ...] = ([], [], [])  # for each view
    for index, dialogue in enumerate(dialogues):
        pair = [row.add(profile, 0, NO_SPEAKER) for profile in dialogue.profiles]
        profiles += pair
        for first, turns in dialogue.stretches():
            start, seen_by, first_reply = len(row), {}, len(reply_row)
            for turn in range(first, turns[-1]):
                speaker = 1 + 2 * index + dialogue.speakers[turn]
                end = row.add(dialogue.turns[turn], len(row) - start, speaker).end
                seen_by[turn + 1] = Span(start, end)
                context_ids += _next_tokens(dialogue.turns[turn])
            contexts.append(Span(start, len(row)))
            for robot in (0, 1):
                first_own = len(reply_row)
                for turn in (turn for turn in turns if dialogue.speakers[turn] == robot):
                    context = seen_by[turn]
                    span = reply_row.add(dialogue.turns[turn], context.size, NO_SPEAKER)
                    reply_spans.append(span)
                    views = [pair[1 - robot], pair[robot], context]
                    replies.add(dialogue, (index, turn), span, context.size, views)
                if (own := Span(first_own, len(reply_row))).size:
                    blocks[0].append(Block(own, pair[1 - robot]))
                    blocks[1].append(Block(own, pair[robot]))
            blocks[2].append(Block(Span(first_reply, len(reply_row)), contexts[-1]))

    packed = replies.finish()
    context_windows = packed.views[packed.owners, 2].numpy()
    context_rows = torch.from_numpy(np.concatenate([np.arange(*span) for span in contexts]))
    fusion = Fusion(
        tokens=reply_row.tokens(),
        own=causal_route(reply_spans),
        into_views=[route(blocks[0]), route(blocks[1]), route(blocks[2], [context_windows])],
        context_targets=Targets(context_rows, indices(context_ids)),
        profiles=indices(profiles),
        attributes=indices([rows for dialogue in dialogues for rows in dialogue.attributes]),
        has_sentences=indices([has for dialogue in dialogues for has in dialogue.has_sentences]),
    )
    counts = (len(replies.ids), len(context_ids), len(replies.sizes))
    return Batch(row.tokens(), causal_route(profiles + contexts), packed, fusion, counts)
