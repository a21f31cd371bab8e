"""How candidates are searched for."""

from dataclasses import dataclass
from typing import Literal

from ...bounds import Count, CountOrZero, NonNegative
from ..modeling.settings import Precision


@dataclass(frozen=True)
class DecodingSettings:
    beams: Count = 20
    groups: Count = 4
    diversity: NonNegative = 1.0  # subtracted for each beam of an earlier group that took the token
    min_tokens: CountOrZero = 1  # 0 allows an empty reply
    max_tokens: Count | Literal["auto"] = 32  # auto: the longest reply that the model learnt
    length_penalty: float = 1.0  # a group keeps its best by log_prob / length ** this
    no_repeat_ngram: CountOrZero = 0  # 0 allows repeats
    batch_size: Count = 16  # contexts searched together
    # By default no score depends on the device. int8 is `native` with 8-bit linear layers.
    precision: Literal[Precision, "int8"] = "float32"

    def __post_init__(self) -> None:
        if self.beams % self.groups:
            raise ValueError(f"groups ({self.groups}) must divide beams ({self.beams})")
        if self.max_tokens != "auto" and self.min_tokens > self.max_tokens:
            raise ValueError(f"min_tokens must be at most max_tokens ({self.max_tokens})")
