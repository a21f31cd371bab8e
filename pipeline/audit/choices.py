"""How a system came to its reply: the candidates, the rule, and why the winner won."""

from dataclasses import asdict, dataclass
from typing import Any

import msgspec

from ..evaluation.calibration import Calibration
from ..evaluation.verdicts import verdict_on
from ..json_files import read_json
from ..ranking.rule import LIKELIEST, Rule
from ..records import PRESENCES, Candidate, Generation, Reply
from .files import Decoded, RunFiles
from .lookup import find_row

_MEASURES = ("mention", "entailment", "contradiction")


@dataclass(frozen=True)
class Choice:
    system: str
    generator: str
    rule: dict[str, Any]
    presence_weights: dict[str, float]
    candidates: list[dict[str, Any]]  # best first, each with its score under the rule
    why: str
    stale: bool  # the stored reply is not this winner
    measured: dict[str, float]
    judged: dict[str, Any] | None  # the verdict, its probability, and the fact or turn behind it


def explain_choice(reply_id: str, decoded: Decoded, files: RunFiles) -> Choice | None:
    if not files.has(decoded.candidates, decoded.rule, decoded.replies):
        return None
    if (row := find_row(decoded.candidates, "exchange", reply_id)) is None:
        return None
    generation, stored = msgspec.convert(row, Generation), read_json(decoded.rule)
    rule = Rule.read(stored)
    ranked = sorted(generation.candidates, key=rule.score, reverse=True)  # ties keep their order
    chosen = find_row(decoded.replies, "exchange", reply_id)  # none for the tuning set
    measured = _measured(reply_id, ranked[0], decoded, files)
    return Choice(
        decoded.system,
        decoded.generator,
        asdict(rule),
        dict(zip(PRESENCES, generation.presence_weights, strict=False)),
        [asdict(candidate) | {"score": rule.score(candidate)} for candidate in ranked],
        why_it_won(rule, ranked),
        chosen is not None and chosen["text"] != ranked[0].text,
        {name: own for name in _MEASURES if (own := getattr(measured, name, None)) is not None},
        _judged(measured, files) if measured else None,
    )


def why_it_won(rule: Rule, ranked: list[Candidate]) -> str:
    winner = ranked[0]
    if len(ranked) == 1:
        return "It is the only candidate."
    margin = rule.score(winner) - rule.score(ranked[1])
    lead = f"It leads by {margin:.3f}" if margin else "It ties with the next, and came first"
    simpler_rules = [
        (f"{name.capitalize()} decides: without it", rule.without(name))
        for name in rule.terms
        if name != "likelihood"
    ]
    cause = "The signals decide together" if rule.weights else "The length penalty decides"
    simpler_rules.append((f"{cause}: by log_prob alone", LIKELIEST))
    for cause, simpler in simpler_rules:
        if (rival := simpler.choose(ranked)) is not winner:
            return f"{lead}. {cause}, candidate {ranked.index(rival) + 1} would win."
    return f"{lead}, and it is also the likeliest."


def _measured(reply_id: str, winner: Candidate, decoded: Decoded, files: RunFiles) -> Reply | None:
    row = find_row(decoded.measured, "exchange", reply_id) if files.has(decoded.measured) else None
    return msgspec.convert(row, Reply) if row and row["text"] == winner.text else None


def _judged(reply: Reply, files: RunFiles) -> dict[str, Any] | None:
    if reply.contradiction is None or not files.has(files.calibration):
        return None
    calibration = Calibration.read(files.calibration)
    if calibration.threshold is None or "contradicted" in calibration.withheld:
        return None
    verdict, probability, evidence = verdict_on(reply, calibration.threshold)
    return {
        "verdict": verdict,
        "probability": probability,
        "evidence": evidence and asdict(evidence),
    }
