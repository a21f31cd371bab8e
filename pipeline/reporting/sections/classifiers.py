"""How far the classifiers behind the metrics and the reranking can be trusted."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from ..blocks import (
    ABSENT,
    Cell,
    Column,
    Paragraph,
    Section,
    Table,
    number,
    number_columns,
    text_columns,
)
from ..papers import papers
from ..run import FinishedRun

_USES = {
    "persona": "Whose profile a reply mentions; gives bpacc",
    "relevance": "Whether a reply fits its context; reranks candidates",
    "judge": "Whether a reply follows from a fact, or contradicts one or an earlier turn",
}


def classifiers(run: FinishedRun) -> Section:
    figures, paper = run.details["classifiers"], papers()[0]
    rows = [
        [
            name,
            _USES[name],
            number(own["n"], ","),
            number(own.get("accuracy")),
            number(own.get("chance")),
            _folds(own.get("cross_validation", ())),
            number(paper.classifier_accuracy.get(name)),
        ]
        for name, own in figures.items()
    ]
    columns = [
        *text_columns("classifier", "what it tells"),
        *number_columns("n", "test accuracy", "chance", "cross-validation"),
        Column("accuracy", [paper.name.lower()], is_quoted=True),
    ]
    note = (
        "The paper's figures are its authors', from other data and models. Relevance accuracy is "
        "balanced, so chance is 0.5; for the others it is the share of the commonest label."
    )
    texts = [_ranking(figures["relevance"]), _judging(figures.get("judge"))]
    return Section("Classifiers", [Table("Accuracy", columns, rows, note), *map(Paragraph, texts)])


def _ranking(relevance: Mapping[str, Any]) -> str:
    without = number(relevance["without_last_turn"]["hits_at_1"], ".1%")
    text = (
        f"Among 20 replies, the relevance classifier ranks the true one first in {without} of "
        f"contexts without the last turn, which is how CMIM asks it"
    )
    if with_last := relevance.get("with_last_turn"):
        return f"{text}, and in {with_last['hits_at_1']:.1%} with it."
    return f"{text}."


def _judging(judge: Mapping[str, Any] | None) -> str:
    if not judge:
        return "This run has no judge, so it does not measure consistency with a profile."
    sentences = [
        f"The judge calls a reply contradicted when that probability is above "
        f"{number(judge['threshold'])} for a fact of the robot's or one of its earlier turns. "
        f"The threshold is set on the human replies of dev."
    ]
    for name, test in (("its test pairs", judge), ("its test chats", judge.get("turns", {}))):
        if "contradictions_caught" in test:
            caught = test["contradictions_caught"]
            sentences.append(f"It catches {caught:.1%} of the contradictions in {name}.")
        if "false_alarms" in test:
            sentences.append(
                f"It falsely accuses {test['false_alarms']:.1%} of the rest of {name}."
            )
    if len(sentences) == 1:
        sentences.append("The run has no test of it, so what it catches is unknown.")
    return " ".join(sentences)


def _folds(accuracies: Sequence[float]) -> Cell:
    if not accuracies:
        return Cell(ABSENT)
    return Cell(
        number(fmean(accuracies)), [f"sd {number(stdev(accuracies))}", f"{len(accuracies)} folds"]
    )
