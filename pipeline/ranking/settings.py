"""The rankers that a system can name, and how those of eq. 32 are tuned."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

# These two need no row in `rankers`: eq. 32 without its second term, and with it.
LIKELIHOOD, CMIM = "likelihood", "cmim"

Tunable = float | Literal["dev"]
Weights = dict[str, Tunable]  # a row of `rankers`: by signal
_Choices = Annotated[tuple[float, ...], Meta(min_length=1)]


@dataclass(frozen=True)
class SelectionSettings:
    cmim_weight: Tunable  # lambda 3 of eq. 32
    cmim_weight_choices: _Choices
    length_penalty: Tunable
    length_penalty_choices: _Choices
