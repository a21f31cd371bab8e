"""How far the classifiers behind the metrics and the reranking can be trusted."""

from collections.abc import Sequence
from statistics import fmean, stdev

from ..blocks import (
    ABSENT,
    Block,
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
    "judge": "Whether a reply follows from a fact or contradicts it",
}


def classifiers(run: FinishedRun) -> Section:
    figures, paper = run.details["classifiers"], papers()[0]
    rows = [
        [
            name,
            _USES[name],
            number(own["n"], ","),
            number(own["accuracy"]),
            _folds(own.get("cross_validation", ())),
            number(paper.classifier_accuracy.get(name)),
        ]
        for name, own in figures.items()
    ]
    columns = [
        *text_columns("classifier", "what it tells"),
        *number_columns("n", "test accuracy", "cross-validation"),
        Column("accuracy", [paper.name.lower()], is_quoted=True),
    ]
    note = (
        "The paper's figures are its authors', from other data and models. Relevance accuracy is "
        "balanced, so chance is 0.5."
    )
    without, with_last = (
        number(figures["relevance"][key]["hits_at_1"], ".1%")
        for key in ("without_last_turn", "with_last_turn")
    )
    blocks: list[Block] = [
        Table("Accuracy", columns, rows, note),
        Paragraph(
            f"Among 20 replies, the relevance classifier ranks the true one first in {with_last} "
            f"of contexts, and in {without} without the last turn, which is how CMIM asks it."
        ),
    ]
    if judge := figures.get("judge"):
        text = (
            f"The judge calls a reply contradicted when that probability is above "
            f"{number(judge['threshold'])} and above every entailment. The threshold is set on the "
            f"human replies of dev. It catches {judge['contradictions_caught']:.1%} of the "
            f"contradictions in the judge's own test."
        )
    else:
        text = "This run has no judge, so it does not measure consistency with a profile."
    return Section("Classifiers", [*blocks, Paragraph(text)])


def _folds(accuracies: Sequence[float]) -> Cell:
    if not accuracies:
        return Cell(ABSENT)
    return Cell(
        number(fmean(accuracies)), [f"sd {number(stdev(accuracies))}", f"{len(accuracies)} folds"]
    )
