"""Single contexts with every system's reply: the case study and the searchable view."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...ranking.rule import Rule
from ...records import PRESENCES, Exchange
from ...sampling import sample
from ...sets import in_order, union
from ..blocks import (
    ABSENT,
    Context,
    Explorer,
    Paragraph,
    Section,
    Table,
    number,
    number_columns,
    text_columns,
)
from ..run import FinishedRun, ShownReply

# These keep the page to a few megabytes.
MOST_CONTEXTS, MOST_REPLIES, MOST_CANDIDATES = 200, 2000, 20


def choose_contexts(sets: Mapping[str, Sequence[Exchange]], systems: int) -> list[Exchange]:
    """The case study, then a sample. Neither looks at what a system said."""
    count = max(1, min(MOST_CONTEXTS, MOST_REPLIES // systems))
    drawn = sample(union(sets), count, 0, lambda exchange: exchange.id)
    # A reply about the user is what tells bilateral systems from the rest.
    case = min(drawn, key=lambda e: (PRESENCES.index(e.reply.presence or "none"), e.turn < 2))
    return [case, *in_order(exchange for exchange in drawn if exchange is not case)]


def case_study(run: FinishedRun) -> Section:
    text = (
        f"Every system's reply to one context, at training seed {run.seeds[0]}. The context is "
        f"drawn by lot, preferring one whose human reply mentions the user, and never by what the "
        f"systems said. Alpha, beta and gamma weigh the user's profile, the robot's and the "
        f"context. For a branched generator they are the chances of user, robot and none."
    )
    return Section("Case study", [Paragraph(text), _context(run, run.shown[0])])


def explorer(run: FinishedRun) -> Section:
    text = (
        f"{len(run.shown):,} of the {len(union(run.sets)):,} test contexts, drawn by lot, at "
        f"training seed {run.seeds[0]}. The page holds at most {MOST_CONTEXTS} contexts and "
        f"{MOST_REPLIES:,} replies, each with up to {MOST_CANDIDATES} candidates. The highest "
        f"score wins, by the formula above each list."
    )
    contexts = [_context(run, exchange) for exchange in run.shown]
    candidates = [_candidates(run, exchange) for exchange in run.shown]
    return Section("Contexts and candidates", [Paragraph(text), Explorer(contexts, candidates)])


def _answers(run: FinishedRun, exchange: Exchange) -> dict[str, ShownReply]:
    """A forced variant may have none."""
    return {s: own for s in run.systems if (own := run.answers[s].get(exchange.id))}


def _context(run: FinishedRun, exchange: Exchange) -> Context:
    columns = [
        *text_columns("system", "reply", "judge"),
        *number_columns("f1", "alpha", "beta", "gamma"),
    ]
    rows = [[system, *_reply(answer)] for system, answer in _answers(run, exchange).items()]
    sets = [name for name, members in run.sets.items() if any(e.id == exchange.id for e in members)]
    return Context(exchange, sets, Table("", columns, rows))


def _reply(answer: ShownReply) -> list[str]:
    scores = answer.scores
    verdict = next((v for v in ("entailed", "contradicted") if scores.get(v) == 1), "neutral")
    weights = [number(weight, ".2f") for weight in answer.generation.presence_weights]
    return [
        scores["reply"],
        verdict if "contradicted" in scores else ABSENT,
        number(scores["f1"]),
        *(weights or [ABSENT] * len(PRESENCES)),
    ]


def _candidates(run: FinishedRun, exchange: Exchange) -> dict[str, Any]:
    """Each text once, and for each system its rule and candidates, the winner first."""
    texts: dict[str, int] = {}
    systems = []
    for system, answer in _answers(run, exchange).items():
        rule = Rule.read(run.details["selection"][system][str(run.seeds[0])])
        # The stored rule is rounded, so the reply that was scored says which candidate won.
        ranked = sorted(
            answer.generation.candidates,
            key=lambda c: (c.text != answer.scores["reply"], -rule.score(c)),
        )
        others = [name for name in rule.terms if name in ranked[0].signals]
        rows = [
            [texts.setdefault(c.text, len(texts)), c.length]
            + [v and round(v, 3) for v in (c.log_prob, c.relevance)]
            + [round(v, 3) for v in (*(c.signals[name] for name in others), rule.score(c))]
            for c in ranked[:MOST_CANDIDATES]
        ]
        systems.append({"formula": rule.formula, "signals": others, "rows": rows})
    return {"texts": list(texts), "systems": systems}
