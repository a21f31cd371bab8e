"""What the filter keeps, and how much of it is held out."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from ..bounds import Count, Share

ProfileField = Literal["gender", "area", "interests", "sentences"]
PROFILE_FIELDS: tuple[ProfileField, ...] = get_args(ProfileField)

Sides = Literal["none", "one", "both"]
SIDES: tuple[Sides, ...] = get_args(Sides)  # the index is a number of speakers

COLUMNS = ("dialogue", "speaker", "text", "order", *PROFILE_FIELDS)


@dataclass(frozen=True)
class FilterSettings:
    required: tuple[ProfileField, ...] = ()  # what a complete profile has; if empty, any fact
    max_train_dialogues: Count | None = None  # the train file's first records, kept or not
    dev_share: Share = 0.05  # carved from the train file when there is no dev file
    test_share: Share = 0.05  # likewise
    profiles: Sides = "both"  # how many of the two speakers need a complete profile
    skip_broken: bool = False  # broken records go into the ledger and do not stop the filter
    columns: dict[str, str] = field(default_factory=dict)  # a table's own names for COLUMNS

    def __post_init__(self) -> None:
        for fact in self.required:
            if fact not in PROFILE_FIELDS:
                raise ValueError(f"required: {fact!r} is not one of {', '.join(PROFILE_FIELDS)}")
        if self.profiles not in SIDES:
            raise ValueError(f"profiles: {self.profiles!r} is not one of {', '.join(SIDES)}")
        for name in self.columns:
            if name not in COLUMNS:
                raise ValueError(f"columns: {name!r} is not one of {', '.join(COLUMNS)}")
        if self.dev_share + self.test_share >= 1:
            raise ValueError("dev_share and test_share must add up to less than 1")
