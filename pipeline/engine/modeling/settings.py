"""Which transformer a model starts from."""

import re
from dataclasses import dataclass
from typing import Literal

from ...bounds import Count

SCRATCH = "scratch"
SCRATCH_POSITIONS = 512
SCRATCH_TYPES = {"generator": "llama", "classifier": "bert"}
CHAT_TYPES = (
    *("llama", "qwen2", "qwen3", "mistral"),
    *("gemma", "gemma2", "gemma3_text", "phi", "phi3"),
)
Kind = Literal["generator", "classifier"]
# auto: bfloat16 on a GPU that has it. native: on a CPU that has it too, which suits wide models.
Precision = Literal["auto", "native", "float32", "bfloat16"]


@dataclass(frozen=True)
class Shape:
    """The size of a model that trains from scratch."""

    layers: Count
    width: Count
    heads: Count
    vocabulary: Count

    def __post_init__(self) -> None:
        if self.width % (2 * self.heads):  # rotary positions turn pairs of numbers
            raise ValueError(f"width ({self.width}) must be a multiple of twice heads")


@dataclass(frozen=True)
class BackboneSettings:
    name: str  # "scratch", a model on the Hugging Face hub, or a folder
    commit: str | None = None  # for a folder, the digest of its files
    shape: Shape | None = None

    def __post_init__(self) -> None:
        if self.name == SCRATCH:
            if self.shape is None:
                raise ValueError(f"shape is needed when name is {SCRATCH}")
        elif self.commit and not re.fullmatch("[0-9a-f]{40}", self.commit):
            raise ValueError(f"commit must be 40 hex digits or null, not {self.commit}")
