"""Write the data card."""

from pipeline.corpus.card import CARD_FORMAT, describe_splits, without_names
from pipeline.corpus.sources import SYNTHETIC
from pipeline.json_files import read_json, write_rounded_json
from pipeline.project.source_settings import SourceSettings
from pipeline.project.stage import Stage
from pipeline.records import Language

_UNKNOWN = "not stated"


def run(stage: Stage) -> None:
    sources = stage.setting("sources", SourceSettings)
    files = read_json(stage.inputs.sources())["files"]
    funnel = read_json(stage.inputs.filtered() / "funnel.json")
    if sources.is_private:
        funnel = {
            split: own | {"ignored": without_names(own["ignored"])} for split, own in funnel.items()
        }
    card = {
        "format": CARD_FORMAT,
        "origin": sources.origin,
        "sources": {role: file | _terms(sources, role) for role, file in files.items()},
        **describe_splits(stage.inputs.labelled(), funnel, stage.setting("language", Language)),
        "cut": read_json(stage.inputs.cuts()),
    }
    write_rounded_json(stage.outputs.results("card.json"), card)


def _terms(sources: SourceSettings, role: str) -> dict[str, str | bool]:
    if role not in sources.files:
        return {"licence": SYNTHETIC, "credit": SYNTHETIC, "synthetic": True}
    source = sources.files[role]
    licence, credit = source.licence or _UNKNOWN, source.credit or _UNKNOWN
    return {"licence": licence, "credit": credit, "synthetic": False}
