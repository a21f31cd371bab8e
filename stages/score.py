"""Give each candidate its relevance and its other signals, for the systems that rerank."""

import shutil

from pipeline.evaluation.signals import add_word_signals
from pipeline.project.stage import Stage
from pipeline.project.systems import System
from pipeline.records import Language
from pipeline.sets import union
from pipeline.tables import GENERATIONS, read_generations, write_records

from .compute import device
from .rows import candidate_files, decoded_sets, rows


def run(stage: Stage) -> None:
    candidates, scored = stage.input("candidates"), stage.output("scored")
    shutil.copytree(candidates, scored, copy_function=shutil.copyfile)
    system = stage.setting(f"systems.{stage.item['system']}", System)
    if not any(map(system.reranks, rows(stage).values())):
        return
    # Only now: a system that does not rerank need not wait for torch.
    from pipeline.classifiers.scoring import load_relevance, score_candidates
    from pipeline.modeling.devices import Worker

    worker, model = Worker.start(device(stage)), load_relevance(stage.input("relevance"))
    for name, row in candidate_files(stage).items():
        exchanges = union(decoded_sets(stage, row))
        generations = list(read_generations(candidates / name))
        generations = score_candidates(model, exchanges, generations, worker, row.force)
        if system.weights:
            language = stage.setting("language", Language)
            generations = add_word_signals(exchanges, generations, language)
        write_records(scored / name, GENERATIONS, generations)
