"""Profiles and contexts in one row; in a second, both speakers' replies, which attend to it.

The encoder is causal, so every reply's context is a prefix of one encoding.
"""

from collections.abc import Sequence

from ..modeling.packing import Block, Row, Span, causal_route, indices, route
from .batches import Batch, Fusion, ReplyList, Targets, next_tokens
from .inputs import EncodedDialogue

_NO_SPEAKER = 0  # any other mark is a speaker's number in the batch, from 1


def pack_fused(
    dialogues: Sequence[EncodedDialogue], profile_count: int, needs_profiles: bool
) -> Batch:
    row, reply_row, replies = Row(), Row(), ReplyList()
    profiles: list[Span] = []
    contexts: list[Span] = []
    context_ids: list[int] = []
    reply_spans: list[Span] = []
    profile_blocks: list[list[Block]] = [[] for _ in range(profile_count)]
    context_blocks: list[Block] = []
    for index, dialogue in enumerate(dialogues):
        pair = [row.add(ids, 0, _NO_SPEAKER) for ids in dialogue.profiles if needs_profiles]
        profiles += pair
        for first, turns in dialogue.stretches():
            start, seen_by, first_reply = len(row), {}, len(reply_row)
            for turn in range(first, turns[-1]):
                speaker = 1 + 2 * index + dialogue.speakers[turn]
                end = row.add(dialogue.turns[turn], len(row) - start, speaker).end
                seen_by[turn + 1] = Span(start, end)
                context_ids += next_tokens(dialogue.turns[turn])
            contexts.append(Span(start, len(row)))
            for robot, own in dialogue.by_speaker(turns):
                seen = [pair[speaker] for speaker in (1 - robot, robot)[2 - profile_count :]]
                first_own = len(reply_row)
                for turn in own:
                    context = seen_by[turn]
                    span = reply_row.add(dialogue.turns[turn], context.size, _NO_SPEAKER)
                    reply_spans.append(span)
                    replies.add(dialogue, (index, turn), span, context.size, [*seen, context])
                for blocks, profile in zip(profile_blocks, seen, strict=True):
                    blocks.append(Block(Span(first_own, len(reply_row)), profile))
            context_blocks.append(Block(Span(first_reply, len(reply_row)), contexts[-1]))

    packed = replies.finish()
    context_windows = packed.views[packed.owners, -1].numpy()
    context_rows = [place for span in contexts for place in range(*span)]
    fusion = Fusion(
        tokens=reply_row.tokens(),
        own=causal_route(reply_spans),
        into_views=[*map(route, profile_blocks), route(context_blocks, [context_windows])],
        context_targets=Targets(indices(context_rows), indices(context_ids)),
        profiles=indices(profiles),
        attributes=indices([rows for dialogue in dialogues for rows in dialogue.attributes]),
        has_sentences=indices([has for dialogue in dialogues for has in dialogue.has_sentences]),
    )
    counts = replies.counts(len(context_ids))
    return Batch(row.tokens(), causal_route(profiles + contexts), packed, counts, fusion)
