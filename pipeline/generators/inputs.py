"""Dialogues as token ids: the one input builder for training, scoring and decoding."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import msgspec

from ..engine.modeling.codec import Codec
from ..records import PRESENCES, Dialogue, Exchange
from .settings import Lengths

ENCODED_AT_ONCE = 1024  # dialogues


class EncodedDialogue(msgspec.Struct, frozen=True, array_like=True):
    """Profiles and turns each open with the boundary token, which also ends the turn before."""

    profiles: list[list[int]]
    turns: list[list[int]]  # as context; one that is too long keeps its end
    # By turn, the start of each that is too long, and one token more in place of its end token.
    cut_replies: dict[int, list[int]]
    is_target: list[bool]
    speakers: list[int]
    presences: list[int]
    replies: list[int]  # the turns to predict, in order
    context_starts: list[int]  # for each turn, the first turn that it sees as a reply
    negatives: list[list[int]]  # for each turn: index of a target, token to penalise there, ...
    rivals: int  # so many of the last turns are other replies in place of the one before them

    def place(self, turn: int) -> int:
        """The turn in whose place this one stands: its own, unless it is a rival."""
        return min(turn, len(self.turns) - 1 - self.rivals)

    def reply(self, turn: int) -> list[int]:
        return self.cut_replies[turn][:-1] if turn in self.cut_replies else self.turns[turn]

    def targets(self, turn: int) -> list[int]:
        """The token after each of the reply's."""
        cut = self.cut_replies.get(turn)
        return cut[1:] if cut else next_tokens(self.turns[turn])

    def stretches(self) -> Iterator[tuple[int, list[int]]]:
        """Each first turn of a context, with the replies that share its encoding."""
        grouped = groupby(self.replies, self.context_starts.__getitem__)
        return ((start, list(replies)) for start, replies in grouped)

    def by_speaker(self, replies: Sequence[int]) -> Iterator[tuple[int, list[int]]]:
        for speaker in (0, 1):
            if own := [reply for reply in replies if self.speakers[reply] == speaker]:
                yield speaker, own

    def stretches_by_speaker(self) -> Iterator[tuple[int, int, list[int]]]:
        return (
            (first, *own) for first, turns in self.stretches() for own in self.by_speaker(turns)
        )


def as_rivals(examples: Sequence[EncodedDialogue]) -> EncodedDialogue:
    """One example for several that differ only in their last turn, which is their reply."""
    first, *others = examples
    last = len(first.turns) - 1
    by_turn = ("turns", "is_target", "speakers", "presences", "context_starts", "negatives")
    return msgspec.structs.replace(
        first,
        **{
            key: getattr(first, key) + [getattr(own, key)[last] for own in others]
            for key in by_turn
        },
        cut_replies=first.cut_replies
        | {
            at: own.cut_replies[last]
            for at, own in enumerate(examples, last)
            if last in own.cut_replies
        },
        replies=list(range(last, last + len(examples))),
        rivals=len(others),
    )


def next_tokens(turn: list[int]) -> list[int]:
    return turn[1:] + turn[:1]  # the boundary that opens a turn also ends it


class InputBuilder:
    def __init__(self, codec: Codec, lengths: Lengths) -> None:
        self.codec, self.lengths = codec, lengths
        self.reply_codec = codec  # in whose tokens the model writes
        self.boundary = codec.turn_boundary()
        self.other_ends: Sequence[int] = ()  # further tokens that end a reply

    def context_sizes(self, exchanges: Sequence[Exchange]) -> list[int]:
        """In tokens, at most."""
        lengths = self.lengths
        return [2 * lengths.profile + lengths.context + lengths.turn] * len(exchanges)

    def encode(
        self, dialogues: Sequence[Dialogue], replies: Sequence[Iterable[int]] | None = None
    ) -> list[EncodedDialogue]:
        """`replies` lists each dialogue's turns to predict; by default its targets."""
        texts = []
        for dialogue in dialogues:
            texts += [profile.text for profile in dialogue.profiles]
            texts += [turn.text for turn in dialogue.turns]
        pieces = iter(self.codec.encode(texts))

        boundary, limit, encoded = self.boundary, self.lengths.turn, []
        for index, dialogue in enumerate(dialogues):
            profiles = [[boundary, *next(pieces)[: self.lengths.profile]] for _ in range(2)]
            whole = [next(pieces) for _ in dialogue.turns]
            turns = [[boundary, *ids[-limit:]] for ids in whole]
            encoded.append(
                EncodedDialogue(
                    profiles=profiles,
                    turns=turns,
                    cut_replies={
                        turn: [boundary, *ids[: limit + 1]]
                        for turn, ids in enumerate(whole)
                        if len(ids) > limit
                    },
                    is_target=[turn.is_target for turn in dialogue.turns],
                    speakers=[turn.speaker for turn in dialogue.turns],
                    presences=[PRESENCES.index(turn.presence or "none") for turn in dialogue.turns],
                    replies=dialogue.targets() if replies is None else sorted(replies[index]),
                    context_starts=context_starts(list(map(len, turns)), self.lengths.context),
                    negatives=[[] for _ in turns],
                    rivals=0,
                )
            )
        return encoded


def context_starts(sizes: Sequence[int], limit: int) -> list[int]:
    """A full context drops to half its limit at once, so the next replies can share it again."""
    starts, start, size = [], 0, 0
    for turn, turn_size in enumerate(sizes):
        if size > limit:
            while size > limit // 2 and start < turn - 1:
                size -= sizes[start]
                start += 1
        starts.append(start)
        size += turn_size
    return starts
