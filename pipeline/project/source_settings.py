"""The `sources` section of `params.yaml`: where each of a run's files comes from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..corpus.sources import Source
from ..demo.settings import DemoSettings
from .roles import ROLES


@dataclass(frozen=True)
class SourceSettings:
    origin: Literal["demo", "official", "local"]
    demo: DemoSettings
    files: dict[str, Source]  # under origin demo, local files that replace its own

    @property
    def private_files(self) -> dict[str, str]:
        """The user's own dialogues, by role: not the demo's, and with no public download."""
        corpus = {role: own for role, own in self.files.items() if ROLES[role] == "corpus"}
        return {role: own.path for role, own in corpus.items() if not own.url}

    @property
    def is_private(self) -> bool:
        return bool(self.private_files)

    def __post_init__(self) -> None:
        for role, source in self.files.items():
            if role not in ROLES:
                raise ValueError(f"files.{role} is not one of {', '.join(ROLES)}")
            if Path(source.path).is_absolute() or ".." in Path(source.path).parts:
                raise ValueError(f"files.{role}.path must lie inside the data folder")
        if self.origin != "demo" and "train" not in self.files:
            raise ValueError("files must name a train file; `--data PATH` does it for your own")
