"""From the judge's probabilities to verdicts, with a threshold set on human replies."""

from collections.abc import Sequence

MAJORITY = 0.5


def is_contradicted(entailment: float, contradiction: float, threshold: float) -> bool:
    return contradiction > max(threshold, entailment)


def is_entailed(entailment: float, contradiction: float, threshold: float) -> bool:
    return entailment > MAJORITY and not is_contradicted(entailment, contradiction, threshold)


def is_confused(entailment: float, user_entailment: float) -> bool:
    """Whether a reply states a fact of the user's and none of the robot's."""
    return entailment <= MAJORITY < user_entailment


def calibrate(human: Sequence[tuple[float, float]], rate: float) -> float:
    """The lowest threshold, from 0.5, at which at most `rate` of these replies are contradicted.

    People rarely contradict their profile, but a judge that meets several facts a reply, nearly
    all unrelated, often says that they do.
    """
    accused = sorted((pair[1] for pair in human if is_contradicted(*pair, MAJORITY)), reverse=True)
    allowed = int(rate * len(human))
    return accused[allowed] if allowed < len(accused) else MAJORITY
