"""Give one generator's candidates the signals that its systems' rankers weigh."""

import shutil

from pipeline.project.plan import Signals
from pipeline.project.stage import Stage
from pipeline.project.systems import WHOLE_LIKELIHOODS, Search
from pipeline.ranking.ranker import Ranker
from pipeline.records import PRESENCES, Language
from pipeline.sets import ANSWERED, read_sets, union
from pipeline.tables import GENERATIONS, read_generations, write_records


def run(stage: Stage) -> None:
    inputs, scored, signals = (
        stage.inputs,
        stage.outputs.scored(stage.key),
        stage.planned("signals", Signals),
    )
    ranker = Ranker(
        relevance=inputs.classifier("relevance") if signals.relevance else None,
        language=stage.setting("language", Language) if signals.words else None,
        device=stage.compute.device,
    )
    exchanges = {e.id: e for e in union(read_sets(inputs.sets(), (*ANSWERED, "tuning")))}
    searches = [(None, inputs.candidates(stage.key, Search().file))] + [
        (force, path) for force in PRESENCES for path in inputs.forced(stage.key).glob(f"{force}*")
    ]
    for force, path in searches:
        generations = list(read_generations(path))
        asked = [exchanges[generation.exchange] for generation in generations]
        write_records(
            scored / path.name, GENERATIONS, ranker.with_signals(asked, generations, force)
        )
    if (likelihoods := inputs.candidates(stage.key, WHOLE_LIKELIHOODS)).exists():
        shutil.copyfile(likelihoods, scored / WHOLE_LIKELIHOODS)
