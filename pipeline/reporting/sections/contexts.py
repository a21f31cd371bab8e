"""Single contexts with every system's reply and its candidates. The first is the case study."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...audit.choices import why_it_won
from ...ranking.rule import Rule
from ...records import PRESENCES, Candidate, Exchange
from ...sampling import sample
from ...sets import in_order, union
from ..blocks import Listing, Paragraph, Section
from ..glossary import SIGNALS
from ..run import FinishedRun
from .scenes import dialogues_of

# These keep the page to a few megabytes.
MOST_CONTEXTS, MOST_REPLIES, MOST_CANDIDATES = 200, 2000, 20


def choose_contexts(sets: Mapping[str, Sequence[Exchange]], systems: int) -> list[Exchange]:
    """The case study, then a sample. Neither looks at what a system said."""
    count = max(1, min(MOST_CONTEXTS, MOST_REPLIES // systems))
    drawn = sample(union(sets), count, 0, lambda exchange: exchange.id)
    # A reply about the user is what tells bilateral systems from the rest.
    case = min(drawn, key=lambda e: (PRESENCES.index(e.reply.presence or "none"), e.turn < 2))
    return [case, *in_order(exchange for exchange in drawn if exchange is not case)]


def contexts(run: FinishedRun) -> Section:
    text = (
        f"Every system's reply to {len(run.shown):,} of the {len(union(run.tests)):,} test "
        f"contexts, at seed {run.seeds[0]}, with up to {MOST_CANDIDATES} candidates. They are "
        f"drawn by lot, and never by what the systems said. The first is the case study. Alpha, "
        f"beta and gamma weigh the user's profile, the robot's and the context; for a branched "
        f"generator they are the chances of user, robot and none."
    )
    rules = {s: Rule.read(run.details["selection"][s][str(run.seeds[0])]) for s in run.systems}
    answers = [_answers(run, system, rule) for system, rule in rules.items()]
    members = {name: {exchange.id for exchange in own} for name, own in run.tests.items()}
    entries = [
        (
            exchange.id,
            [name for name, ids in members.items() if exchange.id in ids],
            exchange.reply.presence,
            [own[exchange.id] for own in answers if exchange.id in own],
        )
        for exchange in run.shown
    ]
    content = {
        "fields": ("id", "set", "mentions", "answers"),
        "entries": entries,
        "dialogues": dialogues_of(run.shown),
        "terms": {system: [*rule.terms] for system, rule in rules.items()},
        "signals": SIGNALS,
    }
    listing = Listing("contexts", {"mentions": PRESENCES, "set": list(members)}, content)
    return Section("Contexts and candidates", [Paragraph(text), listing])


def _answers(run: FinishedRun, system: str, rule: Rule) -> dict[str, dict[str, Any]]:
    """By the context's id. A forced variant answers only some."""
    scores, generations, answers = run.scores[system], run.generations[system], {}
    is_shown = scores["id"].isin(generations) & scores["set"].isin(run.tests)
    simpler = {name: rule.without(name) for name in rule.terms if name != "likelihood"}

    def terms_of(candidate: Candidate) -> list[float]:
        """The score, and what each term adds to it."""
        score = rule.score(candidate)
        added = {name: score - without.score(candidate) for name, without in simpler.items()}
        added["likelihood"] = score - sum(added.values())
        return [round(value, 3) for value in (score, *(added[name] for name in rule.terms))]

    for row in scores[is_shown & (scores["seed"] == run.seeds[0])].to_dict("records"):
        generation, reply = generations[row["id"]], run.replies[system, row["seed"]][row["id"]]
        # The stored rule is rounded, so the stored reply says which candidate won.
        ranked = sorted(generation.candidates, key=lambda c: (c.text != reply, -rule.score(c)))
        weights = zip(("alpha", "beta", "gamma"), generation.presence_weights, strict=False)
        answers[row["id"]] = {
            "system": system,
            "reply": reply,
            "notes": [
                *(verdict for verdict in ("entailed", "contradicted") if row.get(verdict) == 1),
                f"f1 {row['f1']:.3f}",
                *(f"{name} {weight:.2f}" for name, weight in weights),
            ],
            "why": why_it_won(rule, ranked),
            "candidates": [(c.text, *terms_of(c)) for c in ranked[:MOST_CANDIDATES]],
        }
    return answers
