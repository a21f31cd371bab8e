"""What the relevance classifier says of each candidate reply."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch.nn.functional as F

from ...engine.modeling.devices import Worker
from ...engine.modeling.folder import description_of
from ...records import Candidate, Exchange, Generation, Presence
from .inputs import ROBOT_FACT, USER_FACT
from .joint import Joint, joint_log_odds
from .matcher import Matcher

Relevance = Matcher | Joint


def load_relevance(folder: Path) -> Relevance:
    kind = description_of(folder, "matcher", "classifier")["kind"]
    return (Matcher if kind == "matcher" else Joint).load(folder)


def score_candidates(
    model: Relevance,
    exchanges: Sequence[Exchange],
    generations: Sequence[Generation],
    worker: Worker,
    force: Presence | None = None,
) -> list[Generation]:
    """Add log P_rel(Y, Z), where Z is both profiles and the history without its last turn."""
    texts = [[candidate.text for candidate in own.candidates] for own in generations]
    if isinstance(model, Matcher):
        scores = _matched(model, exchanges, texts, worker, force)
    else:
        log_probs = F.logsigmoid(joint_log_odds(model, exchanges, texts, worker))
        scores = ((relevance, {}) for relevance in log_probs.tolist())

    def scored(candidate: Candidate) -> Candidate:
        relevance, signals = next(scores)
        return replace(candidate, relevance=relevance, signals=candidate.signals | signals)

    return [replace(own, candidates=tuple(map(scored, own.candidates))) for own in generations]


def _matched(
    matcher: Matcher,
    exchanges: Sequence[Exchange],
    texts: Sequence[Sequence[str]],
    worker: Worker,
    force: Presence | None,
) -> Iterator[tuple[float, dict[str, float]]]:
    log_odds, closeness = matcher.match(exchanges, texts, worker)
    sides = closeness[:, [USER_FACT, ROBOT_FACT]].tolist()
    # CMIM proper: what the reply and the last turn tell of each other, given all the rest.
    gains = (log_odds[:, 1] - log_odds[:, 0]).tolist()
    relevances = F.logsigmoid(log_odds[:, 0]).tolist()
    for relevance, gain, (user, robot) in zip(relevances, gains, sides, strict=True):
        signals = {"responsiveness": gain, "grounding": robot}
        if force:
            leads = {"user": user - robot, "robot": robot - user, "none": -max(user, robot)}
            signals["obedience"] = leads[force]
        yield relevance, signals
