"""From labelled dialogues to a trained generator."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

import torch

from ..engine.training.curves import Curve
from ..engine.training.loop import Run, curve_without_training, train
from ..engine.training.store import stored
from ..errors import InputError
from ..records import Dialogue, Dialogues
from ..sampling import chunks
from .families import model_class
from .inputs import ENCODED_AT_ONCE, EncodedDialogue
from .negatives import NegativeMarker, WordFinder
from .settings import GeneratorSettings, Lengths, ModelSettings
from .trainable import Trainable

_SECTION_TURNS, _SECTION_HISTORY = 64, 32


def start_generator(
    dialogues: Dialogues,
    shared: GeneratorSettings,
    lengths: Lengths,
    settings: ModelSettings,
    seed: int,
) -> Trainable:
    torch.manual_seed(seed)
    return model_class(settings).untrained(settings, shared, lengths, dialogues, seed)


def fine_tune(
    model: Trainable,
    train_dialogues: Dialogues,
    dev_dialogues: Dialogues,
    negative_sets: Mapping[str, Sequence[str]],
    find_words: WordFinder,
    run: Run,
) -> Curve:
    """Train on the replies that the family learns, and leave the model at its best on dev."""
    marker = None
    if model.settings.unlikelihood_weight:
        marker = NegativeMarker(negative_sets, model.inputs.reply_codec, find_words)

    def encode(dialogues: Dialogues) -> Iterator[EncodedDialogue]:
        for part in chunks(chain.from_iterable(map(_sections, dialogues())), ENCODED_AT_ONCE):
            examples = model.training_examples(part, run.seed)
            marked = map(marker.mark, part, examples) if marker else examples
            yield from (example for example in marked if example.replies)

    def examples_of(name: str, dialogues: Dialogues) -> Sequence[EncodedDialogue]:
        if examples := stored(run.folder / name, model.example, encode(dialogues), run.worker):
            return examples
        raise InputError(f"every reply of the {name} split is marked as not to be learnt")

    if not (settings := model.settings.training_from(run.settings)):
        return curve_without_training(model, examples_of("dev", dev_dialogues), run)
    examples = examples_of("train", train_dialogues), examples_of("dev", dev_dialogues)
    return train(model, *examples, replace(run, settings=settings))


def _sections(dialogue: Dialogue) -> Iterator[Dialogue]:
    """A very long dialogue is several examples, each after some turns that are context only."""
    for start in range(0, len(dialogue.turns), _SECTION_TURNS):
        before = dialogue.turns[max(0, start - _SECTION_HISTORY) : start]
        history = (replace(turn, is_target=False) for turn in before)
        turns = (*history, *dialogue.turns[start : start + _SECTION_TURNS])
        if (section := replace(dialogue, turns=turns)).targets():
            yield section
