"""What each part of `bipersona` is worth, on dev. `python -m benchmarks.ablation` after a run."""

from collections.abc import Iterator, Mapping, Sequence

from pipeline.classifiers.measuring import Measurer
from pipeline.engine.modeling.devices import Worker
from pipeline.evaluation.calibration import Calibration
from pipeline.evaluation.differences import paired_differences
from pipeline.evaluation.scores import score_replies
from pipeline.evaluation.summary import summarise
from pipeline.json_files import write_rounded_json
from pipeline.project.layout import Layout
from pipeline.project.params import PARAMS, read_yaml, setting
from pipeline.project.systems import Search, generator_name
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.settings import SelectionSettings, Weights
from pipeline.ranking.tuning import Tuner
from pipeline.records import Exchange, Generation, Reply
from pipeline.sets import read_sets
from pipeline.tables import read_generations

_OURS, _RIVALS = "bipersona", ("mle", "mle_ul_cn")
_RESAMPLES = 2000


def main() -> None:
    params = read_yaml(PARAMS)
    paths = Layout(params["preset"])
    language, worker = params["language"], Worker.start()
    tuning = read_sets(paths.sets(), ["tuning"])["tuning"]
    weights = setting(params, f"rankers.{_OURS}", Weights)

    def candidates_of(system: str) -> list[Generation]:
        path = paths.scored(generator_name(system, params["run"]["seeds"][0]), Search().file)
        found = {generation.exchange: generation for generation in read_generations(path)}
        return [found[exchange.id] for exchange in tuning]

    def picked(generations: Sequence[Generation], own: Mapping[str, float | str]) -> list[str]:
        selection = setting(params, "selection", SelectionSettings)
        tuner = Tuner({g.exchange: g for g in generations}, {"tuning": tuning}, selection, language)
        rule = tuner.settle(False, own)
        return [rule.choose(generation.candidates).text for generation in generations]

    def rows() -> Iterator[tuple[str, list[str]]]:
        ours = candidates_of(_OURS)
        ranker = Ranker(relevance=paths.classifier("relevance"), language=language)
        yield _OURS, picked(ours, weights)
        for name in weights.keys() & {"likelihood", *ours[0].candidates[0].signals}:
            yield f"without {name}", picked(ours, {k: w for k, w in weights.items() if k != name})
        for name in ("likelihood", "relevance"):
            yield f"with {name}", picked(ours, {**weights, name: "dev"})
        yield "by likelihood alone", picked(ours, {})
        for rival in (name for name in _RIVALS if name in params["run"]["systems"]):
            theirs = ranker.with_signals(tuning, candidates_of(rival))
            yield rival, picked(theirs, {})
            yield f"{rival} with our rule", picked(theirs, weights)

    replies = _measured(
        dict(rows()),
        tuning,
        Measurer(paths.classifier("persona"), paths.classifier("judge"), worker),
    )
    threshold = Calibration.read(paths.calibration()).threshold
    scores = {
        name: score_replies(own, {"tuning": tuning}, threshold, language).assign(seed=0)
        for name, own in replies.items()
    }
    figures = {}
    for name, own in sorted(scores.items()):
        values = summarise(own, language, _RESAMPLES, 0)[0]["tuning"]
        changes = paired_differences(scores[_OURS], own, language, _RESAMPLES, 0)
        intervals = {metric: change.interval for metric, change in changes.items()}
        figures[name] = {"values": values, "change_from_ours": intervals}
        print(f"{name:26}", *(f"{metric} {value:.3f}" for metric, value in values.items()))
    write_rounded_json(paths.results("ablation.json"), {"n": len(tuning)} | figures)


def _measured(
    rows: Mapping[str, Sequence[str]], exchanges: Sequence[Exchange], measurer: Measurer
) -> dict[str, list[Reply]]:
    """Rows share most replies, and each distinct one is measured once."""
    asked = sorted({pair for texts in rows.values() for pair in enumerate(texts)})
    unmeasured = [Reply(exchanges[at].id, text) for at, text in asked]
    measured = measurer.measure([exchanges[at] for at, _ in asked], unmeasured)
    found = dict(zip(asked, measured, strict=True))
    return {name: [found[pair] for pair in enumerate(texts)] for name, texts in rows.items()}


if __name__ == "__main__":
    main()
