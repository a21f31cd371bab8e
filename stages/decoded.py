"""What the two stages that decode have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pipeline.engine.decoding.parts import in_parts
from pipeline.engine.decoding.settings import DecodingSettings
from pipeline.engine.modeling.devices import Worker
from pipeline.generators.decoder import Decoder
from pipeline.generators.folder import load_generator
from pipeline.generators.protocols import Generator, Scorer
from pipeline.project.stage import Stage
from pipeline.records import Exchange
from pipeline.tables import write_records


class Decoding:
    def __init__(self, stage: Stage, output: Callable[..., Path]) -> None:
        self._stage, self._output = stage, output
        self._worker = Worker.join(stage.compute.device, stage.name)
        self.settings = stage.planned("decoding", DecodingSettings)
        model = load_generator(stage.inputs.generator(stage.key))
        self.inputs = model.inputs
        decoder = Decoder(model, self.settings, self._worker, stage.compute.pass_tokens)
        self.generator: Generator = decoder
        self.scorer: Scorer = decoder

    def write(
        self, file: str, schema: Any, work: Callable[..., Any], asked: Sequence[Exchange], size: int
    ) -> None:
        records = in_parts(work, asked, size, self._stage.work / file, self._worker)
        if self._worker.leads:
            write_records(self._output(self._stage.key, file), schema, records)
