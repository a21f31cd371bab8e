"""Every reply after its own prompt, in one tree of prefixes.

So a dialogue is encoded once for each speaker, and what dialogues have in common once for all.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ...engine.compute import ComputeSettings
from ...engine.modeling.packing import Route, Tokens
from ...engine.modeling.prefix_tree import PrefixTree, tree_size
from ...engine.training.stepping import Packer
from ..batches import Replies, ReplyList
from .inputs import Example

_CPU_PASS_TOKENS = 1024  # a CPU is no quicker on more at once, which would only take memory


class Batch(NamedTuple):
    tokens: Tokens
    route: Route
    sliding_route: Route | None  # if any sequence is longer than the sliding window
    replies: Replies  # each one's position is that of its prompt's last token
    paths: Tensor  # [replies, longest prompt]: the places of each prompt's tokens
    counts: tuple[int, ...]


def pack(dialogues: Sequence[Example], sliding_window: int | None) -> Batch:
    origins = [(index, turn) for index, own in enumerate(dialogues) for turn in own.replies]
    tree = PrefixTree([dialogues[index].sequence(turn) for index, turn in origins])
    sizes = [len(dialogues[index].prompts[turn]) for index, turn in origins]
    replies, paths = ReplyList(), np.zeros((len(origins), max(sizes)), dtype=np.int64)
    for at, (origin, path, size) in enumerate(zip(origins, tree.paths, sizes, strict=True)):
        replies.add(dialogues[origin[0]], origin, path[size - 1 :].tolist(), size - 1, ())
        paths[at, :size] = path[:size]
    slides = sliding_window and tree.positions.max() >= sliding_window
    sliding, packed = tree.route(sliding_window) if slides else None, replies.finish()
    return Batch(
        tree.tokens(), tree.route(), sliding, packed, torch.from_numpy(paths), packed.counts
    )


def pieces(dialogue: Example) -> Iterator[tuple[list[int], int]]:
    """See `batches.Pieces`."""
    for _, _, replies in dialogue.stretches_by_speaker():
        yield replies, tree_size(list(map(dialogue.sequence, replies)))


def in_short_passes(
    packer: Packer, dialogues: Sequence[Example], compute: ComputeSettings
) -> Iterable[Batch]:
    return packer(
        dialogues, replace(compute, pass_tokens=min(compute.pass_tokens, _CPU_PASS_TOKENS))
    )
