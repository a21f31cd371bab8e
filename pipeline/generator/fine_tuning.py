"""From labelled dialogues to a trained generator."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import torch

from ..errors import InputError
from ..modeling.backbone import Backbone
from ..modeling.settings import BackboneSettings
from ..records import Dialogues, texts_of
from ..training.curves import Curve
from ..training.loop import Run, train
from ..training.store import stored
from .attributes import common_values
from .inputs import EncodedDialogue
from .model import Generator
from .negatives import NegativeMarker, WordFinder
from .settings import Architecture, Lengths

_ENCODED_AT_ONCE = 1024


def start_generator(
    dialogues: Dialogues,
    backbone: BackboneSettings,
    architecture: Architecture,
    lengths: Lengths,
    seed: int,
) -> Generator:
    torch.manual_seed(seed)
    values = []
    if architecture.attribute_embeddings:
        values = common_values(profile for dialogue in dialogues() for profile in dialogue.profiles)
    opened = Backbone.start(backbone, "generator", lambda: texts_of(dialogues()))
    return Generator(opened, architecture, lengths, values)


def fine_tune(
    generator: Generator,
    train_dialogues: Dialogues,
    dev_dialogues: Dialogues,
    negative_sets: Mapping[str, Sequence[str]],
    find_words: WordFinder,
    run: Run,
) -> Curve:
    """Train on both speakers' replies, and leave the generator at its best on dev."""
    marker = None
    if generator.architecture.unlikelihood_weight:
        if not negative_sets:
            raise InputError("unlikelihood_weight is above 0, but the negative sets are empty")
        marker = NegativeMarker(negative_sets, generator.backbone.codec, find_words)

    def encode(dialogues: Dialogues) -> Iterator[EncodedDialogue]:
        remaining = iter(dialogues())
        while part := list(islice(remaining, _ENCODED_AT_ONCE)):
            encoded = generator.inputs.encode(part)
            yield from map(marker.mark, part, encoded) if marker else encoded

    train_examples, dev_examples = (
        stored(run.folder / name, EncodedDialogue, encode(dialogues), run.worker)
        for name, dialogues in (("train", train_dialogues), ("dev", dev_dialogues))
    )
    return train(generator, train_examples, dev_examples, run)
