"""Every reply that is false, contradicted or dodged, with what it goes against."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from ...evaluation.names import INTERVIEW_KINDS, direction
from ...interview.scorer import Scorer
from ...records import Exchange
from ...sets import ANSWERED, INTERVIEW, union
from ..blocks import ABSENT, Column, Listing, Paragraph, Section, Table, number, text_columns
from ..overview import HUMAN
from ..run import FinishedRun
from .scenes import dialogues_of

_VERDICTS = {  # in the order of the list
    "false": "Interview answers that say something untrue",
    "contradicted": "Test replies that the judge accuses",
    "dodged": "Interview answers that give no answer",
}
_ORDINARY = "test reply"  # as a kind of question


class Failure(NamedTuple):
    system: str
    seed: int
    id: str
    set: list[str]
    reply: str
    verdict: str
    kind: str
    reason: str
    robot_fact: int | None = None  # these three are what to mark
    user_fact: int | None = None
    turn: int | None = None
    probability: float | None = None  # the judge's


def failures(run: FinishedRun) -> Section:
    exchanges = {exchange.id: exchange for exchange in (*union(run.tests), *run.questions)}
    order = list(_VERDICTS)
    found = sorted(_failures(run, exchanges), key=lambda failure: order.index(failure.verdict))
    measured = {name for sets in run.summary.values() for own in sets.values() for name in own}
    verdicts = [verdict for verdict in _VERDICTS if verdict in measured]
    is_judged = "contradicted" in verdicts
    filters: dict[str, Sequence[object]] = {
        "system": run.systems,
        "verdict": verdicts,
        "kind": [*INTERVIEW_KINDS, *[_ORDINARY] * is_judged],
        "set": [name for name in ANSWERED if any(name in own.set for own in found)],
        "seed": run.seeds,
    }
    content = {
        "fields": Failure._fields,
        "entries": found,
        "dialogues": dialogues_of(exchanges[failure.id] for failure in found),
        "judge": _trust_in_the_judge(run) if is_judged else None,
    }
    text = "Every false or dodged answer of the interview, at every seed"
    text += (
        ", and every test reply that the judge finds contradicted."
        if is_judged
        else ". This run has no figures of a judge, so no test reply is listed as contradicted."
    )
    listing = Listing("failures", filters, content)
    return Section("Failures", [Paragraph(text), _counts(found, run.systems, verdicts), listing])


def _failures(run: FinishedRun, exchanges: Mapping[str, Exchange]) -> Iterator[Failure]:
    """The scorer gives each reason again, since a private run's scores keep no text."""
    scorers = {name: Scorer(interview) for name, interview in run.interviews.items()}
    for system in run.systems:
        for (seed, id_), rows in _failed_rows(run.scores[system]).items():
            row, exchange, reply = rows[0], exchanges[id_], run.replies[system, seed][id_]
            if row["set"] in scorers:
                key = run.interviews[row["set"]].keys[id_]
                reason = scorers[row["set"]].judge(exchange, reply).reason
                told = {"verdict": row["verdict"], "kind": row["kind"], "reason": reason}
                told["robot_fact"] = exchange.robot.facts().index(key.own.text)
                told["user_fact"] = exchange.user.facts().index(key.users.text)
            else:
                told = _accusation(row)
            yield Failure(system, seed, id_, [own["set"] for own in rows], reply, **told)


def _failed_rows(scores: pd.DataFrame) -> dict[tuple[int, str], list[dict[str, Any]]]:
    """By seed and id, since a reply that stands in two sets has a row for each."""
    flags = scores.reindex(columns=["verdict", "contradicted"])
    failed = scores[flags["verdict"].isin(_VERDICTS) | (flags["contradicted"] == 1)]
    rows: dict[tuple[int, str], list[dict[str, Any]]] = {}
    for row in failed.convert_dtypes().to_dict("records"):
        rows.setdefault((row["seed"], row["id"]), []).append(row)
    return rows


def _accusation(row: Mapping[str, Any]) -> dict[str, Any]:
    against = "its profile" if row.get("turn") is None else "an earlier turn"
    return {
        "verdict": "contradicted",
        "kind": _ORDINARY,
        "reason": f"contradicts {against}",
        "robot_fact": row.get("fact"),
        "turn": row.get("turn"),
        "probability": row["probability"],
    }


def _trust_in_the_judge(run: FinishedRun) -> str:
    judge = run.details["classifiers"]["judge"]
    tests = {"pairs": judge, "chats": judge.get("turns", {})}
    alarms = [
        f"{test['false_alarms']:.1%} of its test {name}"
        for name, test in tests.items()
        if "false_alarms" in test
    ]
    rate = " and ".join(alarms) + " without a contradiction" if alarms else "unknown, with no test"
    text = f"Its threshold is {judge['threshold']:.4f}. Its rate of false alarms is {rate}."
    human = run.summary[HUMAN]["random"].get("contradicted")
    return text if human is None else f"{text} It accuses {human:.1%} of the human test replies."


def _counts(found: Sequence[Failure], systems: Sequence[str], verdicts: Sequence[str]) -> Table:
    counts = Counter((own.system, own.verdict) for own in found)
    reasons = Counter((own.system, own.reason) for own in found if own.verdict != "dodged")
    commonest = {
        system: f"{reason} ({count:,})" for (system, reason), count in reasons.most_common()[::-1]
    }
    rows = [
        [name, *(number(counts[name, own], ",") for own in verdicts), commonest.get(name, ABSENT)]
        for name in systems
    ]
    columns = [Column(v, meaning=_VERDICTS[v], direction=direction(INTERVIEW, v)) for v in verdicts]
    note = "Counts of replies, over all seeds. A pair of leading questions has two."
    header = [*text_columns("system"), *columns, *text_columns("commonest fault")]
    return Table("Failures by system", header, rows, note, is_folded=True)
