"""For each speaker as the robot, a trunk of its profile and the turns; each reply is a branch.

A branch's tokens are marked with its presence. The trunk has no such marks, so a history needs no
labels. Only a branch whose presence is `user` attends to the user's profile, so that a robot that
speaks of itself does not take the user's facts for its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ...engine.modeling.packing import Block, Route, Row, Span, Tokens, route
from ...records import PRESENCES
from ..batches import Replies, ReplyList
from ..inputs import EncodedDialogue
from ..sequences import ROBOT, ROBOT_PROFILE, ROLES, USER, USER_PROFILE, branch_windows

FIRST_BRANCH_ROLE = len(ROLES)  # a branch's mark is this plus its presence
SEES_USER = PRESENCES.index("user")


class Batch(NamedTuple):
    tokens: Tokens
    route: Route
    replies: Replies  # their views are the user's words, the robot's words and the trunk so far
    counts: tuple[int, ...]


def pack(dialogues: Sequence[EncodedDialogue], every_presence: bool = False) -> Batch:
    """Each reply under its label, or once under each presence in turn."""
    row, replies = Row(), ReplyList()
    blocks: list[Span] = []
    sequences: list[Span] = []
    branches: list[tuple[Span, Span]] = []
    for index, dialogue in enumerate(dialogues):
        for first, robot, own in dialogue.stretches_by_speaker():
            user = row.add(dialogue.profiles[1 - robot], 0, USER_PROFILE)
            # GPT-2 parks spare attention on position 0, and expects one such token, not two.
            users_words = Span(user.start + 1, user.end)
            row.add(dialogue.profiles[robot], 0, ROBOT_PROFILE)
            robots_words = Span(user.end + 1, len(row))
            prefixes = {}
            for turn in range(first, dialogue.place(own[-1])):
                role = ROBOT if dialogue.speakers[turn] == robot else USER
                end = row.add(dialogue.turns[turn], len(row) - user.end, role).end
                prefixes[turn + 1] = Span(user.end, end)
            for turn in own:
                prefix = prefixes[dialogue.place(turn)]
                views = [users_words, robots_words, prefix]
                presences = range(len(PRESENCES)) if every_presence else [dialogue.presences[turn]]
                for presence in presences:
                    span = row.add(dialogue.reply(turn), prefix.size, FIRST_BRANCH_ROLE + presence)
                    replies.add(dialogue, (index, turn), span, prefix.size, views, presence)
                    start = users_words.start if presence == SEES_USER else prefix.start
                    branches.append((span, Span(start, prefix.end)))
            sequences += [user, Span(user.end, len(row))]
            blocks.append(Span(user.start, len(row)))
    plan = route([Block(block, block) for block in blocks], branch_windows(sequences, branches))
    packed = replies.finish()
    return Batch(row.tokens(), plan, packed, packed.counts)
