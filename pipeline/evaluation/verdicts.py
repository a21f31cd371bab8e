"""From the judge's probabilities to verdicts, with a threshold set on human replies."""

from collections.abc import Sequence

from ..records import Evidence, Reply, Verdict

MAJORITY = 0.5


def verdict_on(reply: Reply, threshold: float) -> tuple[Verdict, float | None, Evidence | None]:
    """With the judge's probability and the fact or turn behind it, unless it is neutral."""
    if (reply.contradiction or 0.0) > threshold:
        return "contradicted", reply.contradiction, reply.contradicts
    if (reply.entailment or 0.0) > MAJORITY:
        return "entailed", reply.entailment, reply.entails
    return "neutral", None, None


def is_confused(entailment: float, user_entailment: float) -> bool:
    """Whether a reply states a fact of the user's and none of the robot's."""
    return entailment <= MAJORITY < user_entailment


def calibrate(human: Sequence[float], rate: float) -> float:
    """The lowest threshold, from 0.5, that at most `rate` of these contradictions are above.

    People rarely contradict themselves, but a judge that meets several facts and turns a reply,
    nearly all unrelated, often says that they do.
    """
    accused = sorted((own for own in human if own > MAJORITY), reverse=True)
    allowed = int(rate * len(human))
    return accused[allowed] if allowed < len(accused) else MAJORITY
