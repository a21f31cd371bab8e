"""How candidates are searched for."""

from dataclasses import dataclass

from ..checks import require_non_negative, require_positive
from ..modeling.settings import Precision


@dataclass(frozen=True)
class DecodingSettings:
    beams: int = 20
    groups: int = 4
    diversity: float = 1.0  # subtracted for each beam of an earlier group that took the token
    min_tokens: int = 1
    max_tokens: int = 32
    length_penalty: float = 1.0  # a group keeps its best by log_prob / length ** this
    no_repeat_ngram: int = 0  # 0 allows repeats
    batch_size: int = 16  # contexts searched together
    precision: Precision = "float32"  # so that no score depends on the device

    def __post_init__(self) -> None:
        require_positive(self, "beams", "groups", "min_tokens", "max_tokens", "batch_size")
        require_non_negative(self, "diversity", "no_repeat_ngram")
        if self.beams % self.groups:
            raise ValueError(f"groups ({self.groups}) must divide beams ({self.beams})")
        if self.min_tokens > self.max_tokens:
            raise ValueError(f"min_tokens must be at most max_tokens ({self.max_tokens})")
