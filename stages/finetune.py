"""Train one system's generator with one seed."""

import shutil
from collections.abc import Iterator
from functools import partial

import msgspec

from pipeline.engine.modeling.folder import write_description
from pipeline.engine.training.curves import write_curve
from pipeline.engine.training.loop import Run
from pipeline.generators.families import AnyModelSettings
from pipeline.generators.fine_tuning import fine_tune, start_generator
from pipeline.generators.folder import save_generator
from pipeline.generators.outside import RECORDED, OutsideSettings
from pipeline.generators.prompt import in_language
from pipeline.generators.settings import GeneratorSettings, Lengths
from pipeline.json_files import read_json
from pipeline.lexicon.negative_table import negative_sets, read_table
from pipeline.lexicon.words import find_words
from pipeline.project.stage import Stage
from pipeline.project.systems import DRILLS, NEGATIVES
from pipeline.records import Dialogue, Language
from pipeline.tables import dialogues_in, read_dialogues

from .trained import start_run, write_provenance


def run(stage: Stage) -> None:
    system, seed = stage.item["system"], int(stage.item["seed"])
    shared = stage.setting("generator", GeneratorSettings)
    language = stage.setting("language", Language)
    settings = in_language(stage.setting(f"systems.{system}.model", AnyModelSettings), language)
    training = start_run(stage, system, shared.training, seed)
    if isinstance(settings, OutsideSettings):
        _describe_outside(stage, settings, training)
        return
    train, dev = (dialogues_in(stage.inputs.labelled(split)) for split in ("train", "dev"))

    def with_drills() -> Iterator[Dialogue]:
        yield from train()
        if (drills := stage.inputs.supplies(system, DRILLS)).exists():
            yield from read_dialogues(drills)

    negatives = negative_sets(read_table(stage.inputs.supplies(system, NEGATIVES)))
    words_of = partial(find_words, language=language)
    lengths = Lengths(**read_json(stage.inputs.lengths()))
    # Without the drills, so that a tokenizer from scratch is the same for every system.
    model = start_generator(train, shared, lengths, settings, seed)
    curve = fine_tune(model, with_drills, dev, negatives, words_of, training)
    if training.worker.leads:
        save_generator(model, folder := stage.outputs.generator(stage.key))
        write_curve(stage.outputs.generator_curve(stage.key), curve)
        learns = settings.training_from(shared.training) is not None
        write_provenance(stage, stage.key, folder, training, learns)


def _describe_outside(stage: Stage, settings: OutsideSettings, training: Run) -> None:
    """A bot that runs elsewhere has a folder too: its settings, and any replies that it gave."""
    if training.worker.leads:
        folder = stage.outputs.generator(stage.key)
        write_description(folder, "generator", {"architecture": msgspec.to_builtins(settings)})
        if (recorded := stage.inputs.supplies(stage.item["system"], RECORDED)).exists():
            shutil.copyfile(recorded, folder / RECORDED)
        stage.outputs.generator_curve(stage.key).write_text("step,split,loss\n")
        write_provenance(stage, stage.key, folder, training, learns=False)
