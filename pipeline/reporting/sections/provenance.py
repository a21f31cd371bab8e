"""What made the run: its stages, commit, libraries and models."""

from collections.abc import Mapping
from typing import Any

from ..blocks import ABSENT, Paragraph, Section, Table, text_columns
from ..dag import draw_dag
from ..run import FinishedRun

_SHORT_HASH = 12


def pipeline(run: FinishedRun) -> Section:
    text = (
        "The stages of dvc.yaml. An arrow that a longer path implies is left out, and a stage "
        "with a double border runs once for each system."
    )
    rows = [[name, stage.get("desc", ABSENT)] for name, stage in run.stages.items()]
    table = Table("What each stage does", text_columns("stage", "job"), rows, is_folded=True)
    return Section("Pipeline", [Paragraph(text), draw_dag(run.stages), table])


def provenance(run: FinishedRun) -> Section:
    record = run.provenance
    libraries = ", ".join(f"{name} {version}" for name, version in record["libraries"].items())
    models = [
        [
            name,
            _backbone(model["params"]),
            str(model["seed"]),
            model["device"],
            _code(model),
            ", ".join(digest[:_SHORT_HASH] for digest in model["weights"].values()),
        ]
        for name, model in record["models"].items()
    ]
    columns = text_columns("model", "backbone", "seed", "device", "commit", "weights' SHA-256")
    note = "Hashes are cut short here; provenance.json has them whole, with those of the data."
    return Section(
        "Provenance",
        [
            Paragraph(f"Commit of the metrics: {_code(record)}. Libraries: {libraries}."),
            Table("Models", columns, models, note),
        ],
    )


def _code(record: Mapping[str, Any]) -> str:
    if not record["commit"]:
        return "none"
    edits = ", with uncommitted edits" if record["code_differs_from_commit"] else ""
    return record["commit"][:_SHORT_HASH] + edits


def _backbone(params: Mapping[str, Any]) -> str:
    """A generator's settings come in two groups: those of every system, and its own."""
    groups = (group for group in params.values() if isinstance(group, dict))
    own = {key: value for group in groups for key, value in group.items() if value is not None}
    if own.get("kind") in ("endpoint", "file"):
        return f"{own['kind']} {own.get('name', 'of replies')}"
    name, commit = own["backbone"]["name"], own["backbone"].get("commit")
    name = f"{name} at {commit[:_SHORT_HASH]}" if commit else name
    if own.get("kind") == "recurrent":
        return f"GRU, with the tokenizer of {name}"
    return name if own.get("pretrained", True) else f"{name}, from random weights"
