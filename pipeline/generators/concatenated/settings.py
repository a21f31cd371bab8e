"""The settings of `kind: concatenated`."""

from ...bounds import NonNegative
from ..settings import ModelSettings


class ConcatenatedSettings(ModelSettings, frozen=True, kw_only=True, tag="concatenated"):
    choice_weight: NonNegative = 0.0  # TransferTransfo's choice of the true next reply

    def positions(self, profile: int, talk: int) -> int:
        return self.profile_count * profile + talk
