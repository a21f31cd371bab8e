"""Every section of `params.yaml`, so that a mistake shows before the first stage runs."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from ..classifiers.settings import ClassifierSettings, ClassifierTests, RelevanceSettings
from ..corpus.settings import SIDES, FilterSettings
from ..drills.settings import DrillSettings
from ..engine.compute import ComputeSettings
from ..engine.decoding.settings import DecodingSettings
from ..errors import InputError
from ..evaluation.settings import InterviewSettings, MetricSettings, SetSettings
from ..generators.families import AnyModelSettings
from ..generators.outside import OutsideSettings
from ..generators.settings import GeneratorSettings, ModelSettings
from ..lexicon.settings import ConceptNetSettings, Word2VecSettings
from ..presence.settings import LabelSettings
from ..ranking.rule import FORCED_SIGNAL, MATCHER_SIGNALS, SIGNALS
from ..ranking.settings import CMIM, LIKELIHOOD, SelectionSettings, Weights
from ..records import Language
from .params import PARAMS, refuse_unknown, setting, suggestion
from .source_settings import SourceSettings
from .systems import RunSettings, System, require_name
from .upgrade import require_this_release


@dataclass(frozen=True)
class _Classifiers:
    persona: ClassifierSettings | None
    relevance: RelevanceSettings
    judge: ClassifierSettings
    tests: ClassifierTests


SECTIONS: dict[str, Any] = {
    "preset": str,
    "language": Language,
    "seed": Annotated[int, msgspec.Meta(ge=0, lt=2**32)],
    "run": RunSettings,
    "compute": ComputeSettings,
    "sources": SourceSettings,
    "filter": FilterSettings,
    "label": LabelSettings,
    "sets": SetSettings,
    "interview": InterviewSettings,
    "drills": DrillSettings,
    "word2vec": Word2VecSettings,
    "conceptnet": ConceptNetSettings,
    "classifiers": _Classifiers,
    "generator": GeneratorSettings,
    "systems": dict[str, System],
    "rankers": dict[str, Weights],
    "decoding": DecodingSettings,
    "selection": SelectionSettings,
    "metrics": MetricSettings,
}


def check_params(params: Any) -> None:
    require_this_release(params)
    refuse_unknown(params, SECTIONS)
    sections = {key: setting(params, key, kind) for key, kind in SECTIONS.items()}
    systems: dict[str, System] = sections["systems"]
    models = {
        name: setting(params, f"systems.{name}.model", AnyModelSettings)
        for name, system in systems.items()
        if system.generator is None
    }
    try:
        for name in (sections["preset"], *systems):
            require_name(name)
        for name, weights in sections["rankers"].items():
            _check_ranker(name, weights)
        for name, system in systems.items():
            _check_row(name, system, models, [LIKELIHOOD, CMIM, *sections["rankers"]])
            _refuse_idle_settings(name, models, sections)
        _check_run(sections["run"], systems)
        if sections["classifiers"].relevance.model != "matcher":
            for name in (*sections["run"].systems, *sections["run"].variants):
                _refuse_matcher_signals(systems[name].ranker, sections["rankers"])
        for name in sections["run"].systems:
            _require_data_for(name, models[name], sections)
    except ValueError as error:
        raise InputError(f"{PARAMS}: {error}") from None


def _check_ranker(name: str, weights: Weights) -> None:
    refuse_unknown(weights, SIGNALS, f"rankers.{name}.")
    if name in (LIKELIHOOD, CMIM) or not weights:
        raise ValueError(f"rankers.{name} needs a name that is not built in, and a weight")
    if weights.get(FORCED_SIGNAL) == "dev":
        raise ValueError(
            f"rankers.{name}.{FORCED_SIGNAL} must be a number, since dev's replies are not forced"
        )


def _refuse_matcher_signals(ranker: str, rankers: dict[str, Weights]) -> None:
    if weighed := [name for name in MATCHER_SIGNALS if rankers.get(ranker, {}).get(name)]:
        raise ValueError(
            f"rankers.{ranker} weighs {', '.join(weighed)}, which only the matcher gives; "
            f"set them to 0, or classifiers.relevance.model to matcher"
        )


def _check_row(
    name: str, system: System, models: dict[str, ModelSettings], rankers: list[str]
) -> None:
    key, owner = f"systems.{name}", system.generator or name
    if system.ranker not in rankers:
        raise ValueError(f"{key}.ranker: {system.ranker} is not one of {', '.join(rankers)}")
    if owner not in models:
        raise ValueError(
            f"{key}.generator: {owner} is no row with a model{suggestion(owner, models)}"
        )
    if system.force and not models[owner].can_force(system.force):
        raise ValueError(f"{key}.force: {owner} has no weight for the presence {system.force}")
    if owner == name and bool(models[name].unlikelihood_weight) != (system.negatives != "none"):
        raise ValueError(f"{key}: negatives and model.unlikelihood_weight go together")


def _refuse_idle_settings(
    name: str, models: dict[str, ModelSettings], sections: dict[str, Any]
) -> None:
    system = sections["systems"][name]
    owner = system.generator or name
    is_outside = isinstance(model := models[owner], OutsideSettings)
    if system.ranker != LIKELIHOOD and (is_outside or sections["systems"][owner].greedy):
        raise ValueError(f"systems.{name}.ranker: {owner} gives one reply, so none is ranked")
    learns = system.drills or system.negatives != "none"
    if learns and not model.training_from(sections["generator"].training):
        raise ValueError(f"systems.{name} does not train, so it takes no drills or negatives")


def _check_run(run: RunSettings, systems: dict[str, System]) -> None:
    for key, names in (("systems", run.systems), ("variants", run.variants)):
        for name in names:
            if name not in systems:
                raise ValueError(
                    f"run.{key}: {name} is not a row of systems{suggestion(name, systems)}"
                )
            owner = systems[name].generator
            if key != (right := "variants" if owner else "systems"):
                has = f"uses the model of {owner}" if owner else "has a model of its own"
                raise ValueError(f"run.{key}: {name} {has}; list it in run.{right}")
            if owner and owner not in run.systems:
                raise ValueError(f"run.variants: {name} needs {owner} in run.systems")


def _require_data_for(system: str, model: ModelSettings, sections: dict[str, Any]) -> None:
    if model.profiles_needed > SIDES.index(sides := sections["filter"].profiles):
        raise ValueError(
            f"run.systems: {system} needs the profiles of {SIDES[model.profiles_needed]}, "
            f"and filter.profiles is {sides}"
        )
    sources = sections["sources"]
    has_conceptnet = sources.origin == "demo" or "conceptnet" in sources.files
    if sections["systems"][system].negatives == "conceptnet" and not has_conceptnet:
        raise ValueError(f"run.systems: {system} needs sources.files.conceptnet")
