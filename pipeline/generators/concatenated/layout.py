"""For each speaker as the robot, one sequence: profiles, then turns, with its replies in place."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from ...engine.modeling.packing import Block, Route, Row, Span, Tokens, causal_route, indices, route
from ..batches import Replies, ReplyList
from ..inputs import EncodedDialogue
from ..sequences import ROBOT, ROBOT_PROFILE, USER, USER_PROFILE, branch_windows


class Example(EncodedDialogue, frozen=True):
    distractors: list[list[int]] = []  # noqa: RUF012  # for each turn, another dialogue's


class Batch(NamedTuple):
    tokens: Tokens
    route: Route
    replies: Replies  # each has one view: all that stands before it
    choices: Tensor  # [replies, 2]: the last row of each reply and of its distractor; or empty
    counts: tuple[int, ...]


def pack(dialogues: Sequence[Example], profile_count: int) -> Batch:
    row, replies = Row(), ReplyList()
    sequences: list[Span] = []
    branches: list[tuple[Span, Span]] = []  # each with the prefix that it continues
    choices: list[tuple[int, int]] = []
    for index, dialogue in enumerate(dialogues):
        for first, robot, own in dialogue.stretches_by_speaker():
            start, placed = len(row), []
            profiles = [(1 - robot, USER_PROFILE), (robot, ROBOT_PROFILE)][2 - profile_count :]
            for speaker, role in profiles:
                row.add(dialogue.profiles[speaker], len(row) - start, role)
            for turn in range(first, dialogue.place(own[-1]) + 1):
                role = ROBOT if dialogue.speakers[turn] == robot else USER
                prefix = Span(start, len(row))
                span = row.add(dialogue.turns[turn], prefix.size, role)
                if turn in own:
                    placed.append((turn, prefix, span))
            placed += [(rival, prefix, span) for rival in own if rival > turn]
            for turn, prefix, span in placed:
                # The sequence holds no rival, and of a cut reply the end, not the start.
                if turn in dialogue.cut_replies or turn > dialogue.place(turn):
                    span = row.add(dialogue.reply(turn), prefix.size, ROBOT)
                    branches.append((span, prefix))
                replies.add(dialogue, (index, turn), span, prefix.size, [prefix])
                if dialogue.distractors:
                    branch = row.add(dialogue.distractors[turn], prefix.size, ROBOT)
                    branches.append((branch, prefix))
                    choices.append((span.end - 1, branch.end - 1))
            sequences.append(Span(start, len(row)))
    if branches:
        plan = route([Block(own, own) for own in sequences], branch_windows(sequences, branches))
    else:
        plan = causal_route(sequences)
    packed = replies.finish()
    return Batch(row.tokens(), plan, packed, indices(choices), packed.counts)
