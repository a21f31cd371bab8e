"""For each system of one generator, a folder with all that it needs to reply as in the run."""

from pathlib import Path

from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.json_files import read_json, write_json
from pipeline.project.plan import Choice
from pipeline.project.provenance import commit_of
from pipeline.project.stage import Stage
from pipeline.ranking.ranker import Ranker
from pipeline.ranking.rule import Rule
from pipeline.records import Language
from pipeline.responder_folder import write_responder


def run(stage: Stage) -> None:
    variants = stage.outputs.variants(stage.key)
    choices = stage.planned("choices", dict[str, Choice])
    if not (stage.inputs.generator(stage.key) / "tokenizer.json").exists():
        stage.outputs.responder(stage.key, "absent.txt").write_text("This bot runs elsewhere.\n")
        choices = {}
    for system, choice in choices.items():
        if system == stage.item["system"]:
            _write(stage, system, choice, stage.outputs.responder(stage.key))
        elif not choice.search.force:  # any responder can force a presence
            _write(stage, system, choice, variants / system)
    if not any(variants.iterdir()):  # DVC has no optional outputs
        (variants / "absent.txt").write_text("No other system ranks this generator's replies.\n")


def _write(stage: Stage, system: str, choice: Choice, folder: Path) -> None:
    ranker = Ranker(
        Rule.read(read_json(stage.inputs.replies(stage.key, f"{system}.json"))),
        stage.inputs.classifier("relevance") if choice.reranks else None,
        stage.setting("language", Language),
    )
    decoding = stage.planned("decoding", DecodingSettings)
    write_responder(folder, stage.inputs.generator(stage.key), decoding, ranker)
    for path in folder.rglob("provenance.json"):  # the folder may travel without the project
        model = stage.key if path.parent == folder else "relevance"
        write_json(path, read_json(path) | commit_of(model, stage))
