"""The settings of `kind: file`."""

from pathlib import PurePath

from ..outside import OutsideSettings


class RecordedSettings(OutsideSettings, frozen=True, kw_only=True, tag="file"):
    path: str  # inside data/local

    def __post_init__(self) -> None:
        if PurePath(self.path).is_absolute() or ".." in PurePath(self.path).parts:
            raise ValueError("path must lie inside data/local")
