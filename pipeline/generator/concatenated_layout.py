"""For each speaker as the robot, one sequence: profiles, then turns, with its replies in place."""

from collections.abc import Sequence

import numpy as np

from ..modeling.packing import Block, Row, Span, causal_route, indices, route
from .batches import Batch, ReplyList
from .inputs import EncodedDialogue

ROLES = USER_PROFILE, ROBOT_PROFILE, USER, ROBOT = range(4)  # the tokens' marks


def pack_concatenated(dialogues: Sequence[EncodedDialogue], profile_count: int) -> Batch:
    row, replies = Row(), ReplyList()
    sequences: list[Span] = []
    branches: list[tuple[Span, Span]] = []  # each distractor, and the prefix that it continues
    choices: list[tuple[int, int]] = []
    for index, dialogue in enumerate(dialogues):
        for first, robot, own in dialogue.stretches_by_speaker():
            start, placed = len(row), []
            profiles = [(1 - robot, USER_PROFILE), (robot, ROBOT_PROFILE)][2 - profile_count :]
            for speaker, role in profiles:
                row.add(dialogue.profiles[speaker], len(row) - start, role)
            for turn in range(first, own[-1] + 1):
                role = ROBOT if dialogue.speakers[turn] == robot else USER
                prefix = Span(start, len(row))
                span = row.add(dialogue.turns[turn], prefix.size, role)
                if turn in own:
                    replies.add(dialogue, (index, turn), span, prefix.size, [prefix])
                    placed.append((turn, prefix, span))
            for turn, prefix, span in placed if dialogue.distractors else ():
                branch = row.add(dialogue.distractors[turn], prefix.size, ROBOT)
                branches.append((branch, prefix))
                choices.append((span.end - 1, branch.end - 1))
            sequences.append(Span(start, len(row)))
    if not branches:
        return Batch(row.tokens(), causal_route(sequences), replies.finish(), replies.counts())
    windows = branch_windows(sequences, branches)
    plan = route([Block(sequence, sequence) for sequence in sequences], windows)
    return Batch(row.tokens(), plan, replies.finish(), replies.counts(), choices=indices(choices))


def branch_windows(
    sequences: Sequence[Span], branches: Sequence[tuple[Span, Span]]
) -> list[np.ndarray]:
    """Each token sees its own sequence or branch up to itself, and a branch also its prefix."""
    starts = np.repeat([s.start for s in sequences], [s.size for s in sequences])
    own = np.stack([starts, np.arange(len(starts)) + 1], 1)
    prefixes = np.zeros_like(own)
    for branch, prefix in branches:
        own[branch.start : branch.end, 0] = branch.start
        prefixes[branch.start : branch.end] = prefix
    return [own, prefixes]
