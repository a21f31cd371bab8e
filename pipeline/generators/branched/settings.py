"""The settings of `kind: branched`."""

from typing import Literal

from ...bounds import Positive
from ...records import Presence
from ..settings import ModelSettings


class BranchedSettings(ModelSettings, frozen=True, kw_only=True, tag="branched"):
    profiles: Literal["both"] = "both"
    presence_weight: Positive  # of the loss on the predicted presence

    @property
    def profiles_needed(self) -> int:
        return 1  # without the user's, no reply is labelled `user`

    def can_force(self, presence: Presence) -> bool:
        return True

    def positions(self, profile: int, talk: int) -> int:
        return profile + talk  # both profiles start at position 0
