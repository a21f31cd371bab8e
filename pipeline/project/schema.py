"""Every section of `params.yaml`, so that a mistake shows before the first stage runs."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from ..classifiers.settings import ClassifierSettings, ClassifierTests
from ..corpus.settings import SIDES, FilterSettings
from ..decoding.settings import DecodingSettings
from ..errors import InputError
from ..evaluation.selection import FORCED_SIGNAL, SIGNALS
from ..evaluation.settings import MetricSettings, SelectionSettings, SetSettings
from ..generator.settings import Architecture, GeneratorSettings
from ..lexicon.settings import ConceptNetSettings, Word2VecSettings
from ..modeling.settings import ComputeSettings
from ..presence.settings import LabelSettings
from ..records import Language
from .params import PARAMS, refuse_unknown, setting, suggestion
from .source_settings import SourceSettings
from .systems import RunSettings, System, require_name


@dataclass(frozen=True)
class _Classifiers:
    persona: ClassifierSettings | None
    relevance: ClassifierSettings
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
    "word2vec": Word2VecSettings,
    "conceptnet": ConceptNetSettings,
    "classifiers": _Classifiers,
    "generator": GeneratorSettings,
    "systems": dict[str, System],
    "decoding": DecodingSettings,
    "selection": SelectionSettings,
    "metrics": MetricSettings,
}


def check_params(params: Any) -> None:
    refuse_unknown(params, SECTIONS)
    sections = {key: setting(params, key, kind) for key, kind in SECTIONS.items()}
    systems: dict[str, System] = sections["systems"]
    for name in sections["run"].systems:
        if name not in systems:
            raise InputError(
                f"{PARAMS}: run.systems: {name} is not a row of systems{suggestion(name, systems)}"
            )
        _require_data_for(name, params, sections)
    variants = [variant for system in systems.values() for variant in system.variants]
    for name in (sections["preset"], *systems, *variants):
        try:
            require_name(name)
        except ValueError as error:
            raise InputError(f"{PARAMS}: {error}") from None
        if [*systems, *variants].count(name) > 1:
            raise InputError(f"{PARAMS}: systems: two rows are named {name}")
    for name, system in systems.items():
        architecture = setting(params, f"systems.{name}.model", Architecture)
        for variant_name, variant in system.variants.items():
            if variant.force and not architecture.can_force(variant.force):
                raise InputError(
                    f"{PARAMS}: systems.{name}.variants.{variant_name}.force: "
                    f"{name} has no weight for the presence {variant.force}"
                )
        refuse_unknown(system.weights, SIGNALS, f"systems.{name}.weights.")
        if system.weights.get(FORCED_SIGNAL) == "dev":
            raise InputError(
                f"{PARAMS}: systems.{name}.weights.{FORCED_SIGNAL} must be a number, "
                f"since dev's replies are not forced"
            )
        if bool(architecture.unlikelihood_weight) != (system.negatives != "none"):
            raise InputError(
                f"{PARAMS}: systems.{name}: negatives and model.unlikelihood_weight go together"
            )


def _require_data_for(system: str, params: Any, sections: dict[str, Any]) -> None:
    needed = setting(params, f"systems.{system}.model", Architecture).profiles_needed
    if needed > SIDES.index(sides := sections["filter"].profiles):
        raise InputError(
            f"{PARAMS}: run.systems: {system} needs the profiles of {SIDES[needed]}, "
            f"and filter.profiles is {sides}"
        )
    has_conceptnet = (
        sections["sources"].origin == "demo" or "conceptnet" in sections["sources"].files
    )
    if sections["systems"][system].negatives == "conceptnet" and not has_conceptnet:
        raise InputError(f"{PARAMS}: run.systems: {system} needs sources.files.conceptnet")
