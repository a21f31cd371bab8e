"""Questions for a classifier, as token ids and as packed batches."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from torch import Tensor

from ..engine.compute import ComputeSettings
from ..engine.modeling.codec import Codec
from ..engine.modeling.packing import Block, Route, Row, Span, Tokens, indices, route
from ..records import Exchange
from ..sampling import chunks, within_budget
from .settings import ClassifierLengths

ROLES = USER_PROFILE, ROBOT_PROFILE, USER_TURN, ROBOT_TURN, CANDIDATE = range(5)


class Question(NamedTuple):
    """Candidate replies to judge against both profiles and an exchange's first turns."""

    exchange: Exchange
    turns_seen: int
    replies: Sequence[str]
    labels: Sequence[int] = ()


class Example(NamedTuple):
    context: list[int]
    context_roles: list[int]
    candidates: list[list[int]]
    candidate_roles: list[list[int]]
    labels: list[int]  # one a candidate; empty when only predicting


class Batch(NamedTuple):
    tokens: Tokens
    route: Route
    candidates: Tensor  # [candidates, 2] spans
    labels: Tensor
    counts: tuple[int]  # candidates


def encode_questions(
    questions: Sequence[Question], codec: Codec, lengths: ClassifierLengths
) -> list[Example]:
    opening, separator = codec.frame
    texts: dict[str, None] = {}  # each distinct text is tokenised once
    for exchange, turns_seen, replies, _ in questions:
        profiles = [profile.text for profile in exchange.dialogue.profiles]
        history = [turn.text for turn in exchange.history[:turns_seen]]
        texts |= dict.fromkeys([*profiles, *history, *replies])
    ids = dict(zip(texts, codec.encode(list(texts)), strict=True))

    examples = []
    for exchange, turns_seen, replies, labels in questions:
        context = [(opening, USER_PROFILE)]
        for profile, role in ((exchange.user, USER_PROFILE), (exchange.robot, ROBOT_PROFILE)):
            context += [(t, role) for t in [*ids[profile.text][: lengths.profile], separator]]
        context += [
            (token, ROBOT_TURN if turn.speaker == exchange.reply.speaker else USER_TURN)
            for turn in exchange.history[:turns_seen]
            for token in [*ids[turn.text], separator]
        ][-lengths.history :]
        tokens, roles = map(list, zip(*context, strict=True))
        candidates = [[*ids[reply][: lengths.reply], separator] for reply in replies]
        candidate_roles = [[CANDIDATE] * len(candidate) for candidate in candidates]
        examples.append(Example(tokens, roles, candidates, candidate_roles, list(labels)))
    return examples


def encode_pairs(
    pairs: Sequence[tuple[str, str]],
    codec: Codec,
    lengths: ClassifierLengths,
    as_stock: bool = False,
) -> list[Example]:
    """A reply and a fact as one candidate, since an NLI model reads each in the other's light.

    The reply is the premise. `as_stock` leaves out the codec's leading space, which a pretrained
    head never saw.
    """
    if as_stock:
        tokenizer = codec.tokenizer
        sides = [
            tokenizer.encode_batch(own, add_special_tokens=False)
            for own in zip(*pairs, strict=True)
        ]
        for encoding in chain(*sides):
            encoding.truncate(lengths.reply)
        encodings = list(map(tokenizer.post_process, *sides))
    else:
        encodings = codec.encode_pairs(pairs, lengths.reply)
    examples = []
    for encoding in encodings:
        roles = [CANDIDATE if is_fact else ROBOT_TURN for is_fact in encoding.type_ids]
        examples.append(Example([], [], [encoding.ids], [roles], []))
    return examples


def pack(examples: Sequence[Example]) -> Batch:
    """A candidate sees its context and itself; the context sees no candidate."""
    row = Row()
    blocks, candidates = [], []
    segments: list[tuple[Span, Span]] = []  # each with its context
    for example in examples:
        context = row.add(example.context, 0, example.context_roles)
        own = [
            row.add(ids, context.size, roles)
            for ids, roles in zip(example.candidates, example.candidate_roles, strict=True)
        ]
        candidates += own
        segments += [(segment, context) for segment in (context, *own)]
        whole = Span(context.start, len(row))
        blocks.append(Block(whole, whole))
    windows = np.repeat(np.array(segments), [segment.size for segment, _ in segments], axis=0)
    return Batch(
        row.tokens(),
        route(blocks, [windows[:, 0], windows[:, 1]]),
        indices(candidates),
        indices([label for example in examples for label in example.labels]),
        (len(candidates),),
    )


def count_tokens(example: Example) -> int:
    return len(example.context) + sum(map(len, example.candidates))


def in_passes(examples: Sequence[Example], compute: ComputeSettings) -> Iterator[Batch]:
    for part in chunks(examples, compute.micro_batch_size):
        yield from map(pack, within_budget(part, count_tokens, compute.pass_tokens))
