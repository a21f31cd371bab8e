"""How much of the demo corpus to write."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from ..bounds import Count


@dataclass(frozen=True, slots=True)
class DemoSettings:
    train_dialogues: Annotated[int, Meta(ge=15)] = 3000  # a speaker from every city, at least
    dev_dialogues: Count = 200
    test_dialogues: Count = 400
    # For training. The judge's test has a fifth as many, and needs a pair of every verdict.
    judge_pairs: Annotated[int, Meta(ge=15)] = 6000
