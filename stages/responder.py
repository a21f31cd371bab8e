"""Put in one folder all that a system needs to reply as it did in the run."""

from dataclasses import asdict

from pipeline.decoding.settings import DecodingSettings
from pipeline.figures import read_figures
from pipeline.project.stage import Stage
from pipeline.responder_folder import write_responder


def run(stage: Stage) -> None:
    system = stage.item["system"]
    selection = read_figures(stage.input("replies") / f"{system}.json")
    write_responder(
        stage.output("responders"),
        stage.input("generators"),
        stage.input("relevance") if stage.setting(f"systems.{system}.cmim", bool) else None,
        asdict(stage.setting("decoding", DecodingSettings)),
        {key: selection[key] for key in ("cmim_weight", "length_penalty")},
    )
