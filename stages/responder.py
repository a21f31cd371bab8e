"""Put in one folder all that a system needs to reply as it did in the run."""

from dataclasses import asdict

from pipeline.decoding.settings import DecodingSettings
from pipeline.evaluation.selection import Rule
from pipeline.figures import read_figures
from pipeline.project.stage import Stage
from pipeline.records import Language
from pipeline.responder_folder import write_responder


def run(stage: Stage) -> None:
    system = stage.item["system"]
    selection = read_figures(stage.input("replies") / f"{system}.json")
    write_responder(
        stage.output("responders"),
        stage.input("generators"),
        stage.input("relevance") if stage.setting(f"systems.{system}.cmim", bool) else None,
        {
            "language": stage.setting("language", Language),
            "decoding": asdict(stage.setting("decoding", DecodingSettings)),
            "rule": asdict(Rule.read(selection)),
        },
    )
