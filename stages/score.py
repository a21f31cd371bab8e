"""Give each candidate its relevance, for the systems that rerank with CMIM."""

import shutil

from pipeline.project.stage import Stage
from pipeline.project.systems import candidates_name
from pipeline.sets import DECODED_SETS, read_sets, union
from pipeline.tables import GENERATIONS, read_generations, write_records

from .compute import device
from .rows import reranked, rows


def run(stage: Stage) -> None:
    candidates, scored = stage.input("candidates"), stage.output("scored")
    shutil.copytree(candidates, scored, copy_function=shutil.copyfile)
    names = {candidates_name(row) for row in rows(stage).values() if reranked(stage, row)}
    if not names:
        return
    # Only now: a system that does not rerank need not wait for torch.
    from pipeline.classifiers.model import Classifier
    from pipeline.classifiers.relevance import score_candidates
    from pipeline.modeling.devices import Worker

    worker, classifier = Worker.start(device(stage)), Classifier.load(stage.input("relevance"))
    exchanges = union(read_sets(stage.input("sets"), DECODED_SETS))
    for name in names:
        generations = list(read_generations(candidates / name))
        with_scores = score_candidates(classifier, exchanges, generations, worker)
        write_records(scored / name, GENERATIONS, with_scores)
