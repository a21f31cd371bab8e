"""What the filter keeps, and how much of it is held out."""

from dataclasses import dataclass
from typing import Literal, get_args

ProfileField = Literal["gender", "area", "interests", "sentences"]
PROFILE_FIELDS: tuple[ProfileField, ...] = get_args(ProfileField)


@dataclass(frozen=True)
class FilterSettings:
    required: tuple[ProfileField, ...]  # a profile is complete when it has all of these
    max_train_dialogues: int | None = None  # the train file's first records, kept or not
    dev_share: float = 0.05  # carved from the train file when there is no dev file
    test_share: float = 0.05  # likewise

    def __post_init__(self) -> None:
        for field in self.required:
            if field not in PROFILE_FIELDS:
                raise ValueError(f"required: {field!r} is not one of {', '.join(PROFILE_FIELDS)}")
        if self.max_train_dialogues is not None and self.max_train_dialogues < 1:
            raise ValueError(
                f"max_train_dialogues must be at least 1, not {self.max_train_dialogues}"
            )
        for name, share in (("dev_share", self.dev_share), ("test_share", self.test_share)):
            if not 0 <= share < 1:
                raise ValueError(f"{name} must be at least 0 and under 1, not {share}")
        if self.dev_share + self.test_share >= 1:
            raise ValueError("dev_share and test_share must add up to less than 1")
