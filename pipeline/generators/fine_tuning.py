"""From labelled dialogues to a trained generator."""

from collections.abc import Iterator, Mapping, Sequence

import torch

from ..engine.training.curves import Curve
from ..engine.training.loop import Run, train
from ..engine.training.store import stored
from ..records import Dialogues
from ..sampling import chunks
from .families import model_class
from .inputs import ENCODED_AT_ONCE, EncodedDialogue
from .negatives import NegativeMarker, WordFinder
from .settings import GeneratorSettings, ModelSettings
from .trainable import Trainable


def start_generator(
    dialogues: Dialogues, shared: GeneratorSettings, settings: ModelSettings, seed: int
) -> Trainable:
    torch.manual_seed(seed)
    return model_class(settings).untrained(settings, shared, dialogues, seed)


def fine_tune(
    model: Trainable,
    train_dialogues: Dialogues,
    dev_dialogues: Dialogues,
    negative_sets: Mapping[str, Sequence[str]],
    find_words: WordFinder,
    run: Run,
) -> Curve:
    """Train on both speakers' replies, and leave the model at its best on dev."""
    marker = None
    if model.settings.unlikelihood_weight:
        marker = NegativeMarker(negative_sets, model.inputs.codec, find_words)

    def encode(dialogues: Dialogues) -> Iterator[EncodedDialogue]:
        for part in chunks(dialogues(), ENCODED_AT_ONCE):
            examples = model.training_examples(part, run.seed)
            yield from map(marker.mark, part, examples) if marker else examples

    train_examples, dev_examples = (
        stored(run.folder / name, model.example, encode(dialogues), run.worker)
        for name, dialogues in (("train", train_dialogues), ("dev", dev_dialogues))
    )
    return train(model, train_examples, dev_examples, run)
