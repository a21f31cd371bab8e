"""Train one system's generator with one seed."""

from functools import partial

from pipeline.generator.fine_tuning import fine_tune, start_generator
from pipeline.generator.folder import save_generator
from pipeline.generator.settings import Architecture, GeneratorSettings
from pipeline.lexicon.negative_table import negative_sets, read_table
from pipeline.lexicon.token_vectors import learn_token_vectors
from pipeline.lexicon.words import find_words
from pipeline.modeling.devices import Worker
from pipeline.project.stage import Stage
from pipeline.records import Language
from pipeline.tables import dialogues_in
from pipeline.training.loop import Run

from .compute import device
from .trained import save_trained


def run(stage: Stage) -> None:
    system, seed = stage.item["system"], int(stage.item["seed"])
    settings = stage.setting("generator", GeneratorSettings)
    architecture = stage.setting(f"systems.{system}.model", Architecture)
    train, dev = (dialogues_in(stage.input(f"{split}.parquet")) for split in ("train", "dev"))
    negatives = negative_sets(read_table(stage.input("by_system")))
    words_of = partial(find_words, language=stage.setting("language", Language))

    worker = Worker.join(device(stage))
    generator = start_generator(train, settings, architecture, seed, learn_token_vectors)
    training = Run(system, settings.training, seed, stage.work, worker)
    curve = fine_tune(generator, train, dev, negatives, words_of, training)
    if worker.leads:
        save_trained(stage, partial(save_generator, generator), curve, training)
