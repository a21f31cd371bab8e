"""Profiles and contexts in one row; in a second, both speakers' replies, which attend to it.

The encoder is causal, so every reply's context is a prefix of one encoding.
"""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from ...engine.modeling.packing import Block, Route, Row, Span, Tokens, causal_route, indices, route
from ..batches import Replies, ReplyList
from ..inputs import EncodedDialogue, next_tokens
from .settings import BpdgSettings

_NO_SPEAKER = 0  # any other mark is a speaker's number in the batch, from 1


class Example(EncodedDialogue, frozen=True):
    attributes: list[list[int]]  # for each speaker, rows of the attribute table
    has_sentences: list[bool]


class Batch(NamedTuple):
    tokens: Tokens  # the first row
    route: Route
    reply_tokens: Tokens  # the second
    reply_route: Route  # from each reply to itself
    into_views: list[Route]  # from each reply to the first row
    replies: Replies  # their views are the profiles that they see, and then the context
    context_rows: Tensor  # [context tokens], in the first row
    context_ids: Tensor  # [context tokens]: what each is to predict
    profiles: Tensor  # [speakers, 2] spans
    attributes: Tensor  # [speakers, 5]
    has_sentences: Tensor  # [speakers]
    counts: tuple[int, ...]  # the replies' tokens, the replies, and the contexts' tokens


def pack(dialogues: Sequence[Example], settings: BpdgSettings) -> Batch:
    profile_count = settings.profile_count
    needs_profiles = profile_count or settings.attribute_embeddings
    row, reply_row, replies = Row(), Row(), ReplyList()
    profiles: list[Span] = []
    contexts: list[Span] = []
    context_rows: list[int] = []
    context_ids: list[int] = []
    reply_spans: list[Span] = []
    profile_blocks: list[list[Block]] = [[] for _ in range(profile_count)]
    context_blocks: list[Block] = []
    for index, dialogue in enumerate(dialogues):
        pair = [row.add(ids, 0, _NO_SPEAKER) for ids in dialogue.profiles if needs_profiles]
        profiles += pair
        for first, turns in dialogue.stretches():
            start, seen_by, first_reply = len(row), {}, len(reply_row)
            for turn in range(first, dialogue.place(turns[-1])):
                speaker = 1 + 2 * index + dialogue.speakers[turn]
                span = row.add(dialogue.turns[turn], len(row) - start, speaker)
                seen_by[turn + 1] = Span(start, span.end)
                if dialogue.is_target[turn]:
                    context_rows += range(*span)
                    context_ids += next_tokens(dialogue.turns[turn])
            contexts.append(Span(start, len(row)))
            for robot, own in dialogue.by_speaker(turns):
                seen = [pair[speaker] for speaker in (1 - robot, robot)[2 - profile_count :]]
                first_own = len(reply_row)
                for turn in own:
                    context = seen_by[dialogue.place(turn)]
                    span = reply_row.add(dialogue.reply(turn), context.size, _NO_SPEAKER)
                    reply_spans.append(span)
                    replies.add(dialogue, (index, turn), span, context.size, [*seen, context])
                for blocks, profile in zip(profile_blocks, seen, strict=True):
                    blocks.append(Block(Span(first_own, len(reply_row)), profile))
            context_blocks.append(Block(Span(first_reply, len(reply_row)), contexts[-1]))

    packed = replies.finish()
    context_windows = packed.views[packed.owners, -1].numpy()
    return Batch(
        tokens=row.tokens(),
        route=causal_route(profiles + contexts),
        reply_tokens=reply_row.tokens(),
        reply_route=causal_route(reply_spans),
        into_views=[*map(route, profile_blocks), route(context_blocks, [context_windows])],
        replies=packed,
        context_rows=indices(context_rows),
        context_ids=indices(context_ids),
        profiles=indices(profiles),
        attributes=indices([rows for dialogue in dialogues for rows in dialogue.attributes]),
        has_sentences=indices([has for dialogue in dialogues for has in dialogue.has_sentences]),
        counts=(*packed.counts, len(context_ids)),
    )
