"""Train one system's generator with one seed."""

from functools import partial

from pipeline.engine.training.curves import write_curve
from pipeline.generators.families import AnyModelSettings
from pipeline.generators.fine_tuning import fine_tune, start_generator
from pipeline.generators.folder import save_generator
from pipeline.generators.settings import GeneratorSettings, Lengths
from pipeline.json_files import read_json
from pipeline.lexicon.negative_table import negative_sets, read_table
from pipeline.lexicon.words import find_words
from pipeline.project.stage import Stage
from pipeline.records import Language
from pipeline.tables import dialogues_in

from .trained import start_run, write_provenance


def run(stage: Stage) -> None:
    system, seed = stage.item["system"], int(stage.item["seed"])
    shared = stage.setting("generator", GeneratorSettings)
    settings = stage.setting(f"systems.{system}.model", AnyModelSettings)
    train, dev = (dialogues_in(stage.inputs.labelled(split)) for split in ("train", "dev"))
    negatives = negative_sets(read_table(stage.inputs.negatives_of(system)))
    words_of = partial(find_words, language=stage.setting("language", Language))

    training = start_run(stage, system, shared.training, seed)
    lengths = Lengths(**read_json(stage.inputs.lengths()))
    model = start_generator(train, shared, lengths, settings, seed)
    curve = fine_tune(model, train, dev, negatives, words_of, training)
    if training.worker.leads:
        save_generator(model, folder := stage.outputs.generator(stage.key))
        write_curve(stage.outputs.generator_curve(stage.key), curve)
        write_provenance(stage, stage.key, folder, training)
