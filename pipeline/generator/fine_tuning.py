"""From labelled dialogues to a trained generator."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
import torch

from ..modeling.backbone import Backbone
from ..modeling.origins import open_origin
from ..records import Dialogues, texts_of
from ..sampling import chunks
from ..training.curves import Curve
from ..training.loop import Run, train
from ..training.store import stored
from .attributes import AttributeTable, common_values
from .folder import Generator
from .inputs import EncodedDialogue, InputBuilder, with_distractors
from .negatives import NegativeMarker, WordFinder
from .recurrent import RecurrentGenerator
from .settings import Architecture, GeneratorSettings
from .transformer import TransformerGenerator

# (sequences of token ids, vocabulary, width, seed) -> [vocabulary, width]
VectorLearner = Callable[[Iterable[Sequence[int]], int, int, int], np.ndarray]

_ENCODED_AT_ONCE = 1024


def start_generator(
    dialogues: Dialogues,
    settings: GeneratorSettings,
    architecture: Architecture,
    seed: int,
    learn_vectors: VectorLearner,
) -> Generator:
    def texts() -> Iterator[str]:
        return texts_of(dialogues())

    torch.manual_seed(seed)
    values = []
    if architecture.attribute_embeddings:
        values = common_values(profile for dialogue in dialogues() for profile in dialogue.profiles)
    if architecture.kind == "recurrent":  # it takes the backbone's tokenizer and width alone
        config, codec = open_origin(settings.backbone, "generator", texts)
        ids = (each for part in chunks(texts(), _ENCODED_AT_ONCE) for each in codec.encode(part))
        vectors = torch.from_numpy(learn_vectors(ids, codec.size, config.hidden_size, seed))
        inputs = InputBuilder(codec, settings.lengths, AttributeTable(values))
        return RecurrentGenerator(vectors, architecture, inputs)
    backbone = Backbone.start(settings.backbone, "generator", texts, architecture.pretrained)
    inputs = InputBuilder(backbone.codec, settings.lengths, AttributeTable(values))
    return TransformerGenerator(backbone, architecture, inputs, settings.memory)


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
        marker = NegativeMarker(negative_sets, generator.inputs.codec, find_words)

    def encode(dialogues: Dialogues) -> Iterator[EncodedDialogue]:
        for part in chunks(dialogues(), _ENCODED_AT_ONCE):
            encoded = generator.inputs.encode(part)
            if generator.architecture.choice_weight:
                encoded = with_distractors(encoded, run.seed)
            yield from map(marker.mark, part, encoded) if marker else encoded

    train_examples, dev_examples = (
        stored(run.folder / name, EncodedDialogue, encode(dialogues), run.worker)
        for name, dialogues in (("train", train_dialogues), ("dev", dev_dialogues))
    )
    return train(generator, train_examples, dev_examples, run)
