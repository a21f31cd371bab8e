"""How much of the demo corpus to write."""

from dataclasses import dataclass

# Training needs a speaker from every city, and the judge's test a pair of every verdict.
_MINIMUMS = {"train_dialogues": 15, "dev_dialogues": 1, "test_dialogues": 1, "judge_pairs": 15}


@dataclass(frozen=True, slots=True)
class DemoSettings:
    train_dialogues: int = 3000
    dev_dialogues: int = 200
    test_dialogues: int = 400
    judge_pairs: int = 6000  # for training; the judge's test has a fifth as many

    def __post_init__(self) -> None:
        for name, minimum in _MINIMUMS.items():
            value = getattr(self, name)
            if type(value) is not int or value < minimum:
                raise ValueError(
                    f"{name} must be a whole number of at least {minimum}, not {value!r}"
                )
