"""The settings of `kind: recurrent`."""

from typing import Literal

from ..settings import ModelSettings


class RecurrentSettings(ModelSettings, frozen=True, kw_only=True, tag="recurrent"):
    profiles: Literal["none"] = "none"  # it reads the history alone

    def positions(self, profile: int, talk: int) -> int:
        return 0
