"""Replies and their contexts as texts that are encoded apart, each distinct one once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from torch import Tensor

from ...classifiers.settings import ClassifierLengths
from ...engine.compute import ComputeSettings
from ...engine.modeling.codec import Codec
from ...engine.modeling.packing import Block, Route, Row, Tokens, indices, pad_spans, route
from ...records import Exchange

# What a text is to a reply. The last turn comes last, so that a score can leave it out.
PARTS = USER_FACT, ROBOT_FACT, USER_TURN, ROBOT_TURN, TURN_BEFORE_LAST, LAST_TURN = range(6)


class Example(NamedTuple):
    """Some exchanges. In training they are of one dialogue, and each has its true reply alone."""

    texts: list[list[int]]
    contexts: list[list[list[int]]]  # for each exchange and part, indices of texts
    replies: list[list[int]]  # for each exchange, likewise
    dialogue: int  # a hash of its id


class Batch(NamedTuple):
    tokens: Tokens
    route: Route
    places: Tensor  # [texts, longest]: each text's tokens in the row, padded with its last
    is_real: Tensor  # [texts, longest]
    contexts: Tensor  # [contexts, parts, most members]: texts, padded with -1
    replies: Tensor  # [replies]: texts
    owners: Tensor  # [replies]: the context that each was given for
    dialogues: Tensor  # [contexts]
    counts: tuple[int]  # contexts


def encode_exchanges(
    exchanges: Sequence[Exchange],
    replies: Sequence[Sequence[str]],
    codec: Codec,
    lengths: ClassifierLengths,
) -> Example:
    texts = [text for own in replies for text in own]
    for exchange in exchanges:
        texts += [*exchange.user.facts(), *exchange.robot.facts()]
        texts += [turn.text for turn in exchange.history[-lengths.history :]]
    distinct, (opening, separator) = list(dict.fromkeys(texts)), codec.frame
    pieces = zip(distinct, codec.encode(distinct), strict=True)
    ids = {text: [opening, *own[: lengths.reply], separator] for text, own in pieces}
    used: dict[str, int] = {}

    def within(budget: int, texts: Sequence[str]) -> Iterator[int]:
        for text in texts:
            if budget <= 0:
                break
            budget -= len(ids[text]) - 1
            yield used.setdefault(text, len(used))

    contexts = []
    for exchange in exchanges:
        parts: list[list[int]] = [[] for _ in PARTS]
        parts[USER_FACT] += within(lengths.profile, exchange.user.facts())
        parts[ROBOT_FACT] += within(lengths.profile, exchange.robot.facts())
        latest_first = exchange.history[-lengths.history :][::-1]
        for age, text in enumerate(within(lengths.history, [t.text for t in latest_first])):
            is_robots = latest_first[age].speaker == exchange.reply.speaker
            older = ROBOT_TURN if is_robots else USER_TURN
            parts[(LAST_TURN, TURN_BEFORE_LAST, older)[min(age, 2)]].append(text)
        contexts.append(parts)
    own_replies = [[used.setdefault(text, len(used)) for text in own] for own in replies]
    dialogue = crc32(exchanges[0].dialogue.id.encode()) >> 1  # it is stored in 31 bits
    return Example([ids[text] for text in used], contexts, own_replies, dialogue)


def pack(examples: Sequence[Example]) -> Batch:
    texts: dict[tuple[int, ...], int] = {}
    contexts: list[list[list[int]]] = []
    replies, origins = [], []
    for example in examples:
        numbers = [texts.setdefault(tuple(ids), len(texts)) for ids in example.texts]
        for parts, own in zip(example.contexts, example.replies, strict=True):
            replies += [(numbers[text], len(contexts)) for text in own]
            contexts.append([[numbers[text] for text in part] for part in parts])
            origins.append(example.dialogue)
    row, most = Row(), max(len(part) for parts in contexts for part in parts)
    spans = [row.add(ids, 0, 0) for ids in texts]
    places, is_real = map(torch.from_numpy, pad_spans(np.array(spans)))
    padded = [[part + [-1] * (most - len(part)) for part in parts] for parts in contexts]
    reply_texts, owners = indices(replies).unbind(1)
    return Batch(
        row.tokens(),
        route([Block(span, span) for span in spans]),
        places,
        is_real,
        indices(padded),
        reply_texts,
        owners,
        indices(origins),
        (len(contexts),),
    )


def in_one_pass(examples: Sequence[Example], compute: ComputeSettings) -> list[Batch]:
    """A step's replies are each other's false ones, so splitting it would change the result."""
    return [pack(examples)]
