"""Looking up replies that were written before the run."""

from collections.abc import Sequence

from ...errors import InputError
from ...records import Exchange, Generation, Presence
from ...tables import read_replies
from ..outside import RECORDED, Outside
from .settings import RecordedSettings


class Recorded:
    def __init__(self, settings: RecordedSettings, outside: Outside) -> None:
        self._path = settings.path
        self._texts = {own.exchange: own.text for own in read_replies(outside.folder / RECORDED)}

    def candidates(
        self, exchanges: Sequence[Exchange], force: Presence | None = None
    ) -> list[Generation]:
        if missing := [exchange.id for exchange in exchanges if exchange.id not in self._texts]:
            raise InputError(
                f"{self._path} has no reply to {len(missing):,} of the {len(exchanges):,} "
                f"contexts, such as {missing[0]}; `bipersona contexts` writes them all"
            )
        if unused := len(self._texts) - len(exchanges):
            print(f"{self._path}: ignored {unused:,} replies whose ids are in no test set")
        return [Generation.of_text(e.id, self._texts[e.id]) for e in exchanges]


MODEL = Recorded
