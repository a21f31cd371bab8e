"""The papers' tables, each row beside our figures for that system."""

from ...evaluation.names import direction
from ..blocks import Block, Cell, Column, Paragraph, Section, Table, number, text_columns
from ..glossary import metric_column
from ..overview import HUMAN, partial_answers, values_of
from ..papers import Paper, PaperTable, papers
from ..run import FinishedRun

_CAUTION = (
    "The columns marked paper quote the papers' authors. They are another measurement, with their "
    "data, models and classifiers: compare the order of the rows, not a figure with its neighbour. "
    "Ours are multiplied into each paper's units, as the headings say."
)


def paper_tables(run: FinishedRun) -> Section:
    blocks: list[Block] = []
    for paper in papers():
        tables = [t for t in paper.tables if t.set in run.tests and t.rows.keys() & run.systems]
        if tables:
            blocks.append(Paragraph(f"{paper.name} is {paper.citation}. {paper.conditions}"))
            blocks += [_table(run, paper, table) for table in tables]
    first = Paragraph(_CAUTION, "warning") if blocks else Paragraph("No system of theirs ran.")
    return Section("The papers' tables", [first, *blocks])


def _table(run: FinishedRun, paper: Paper, table: PaperTable) -> Table:
    columns, meanings = text_columns("system"), []
    for own in paper.columns:
        better, scale = direction(table.set, own.metric), [f"×{own.scale:,}"] * (own.scale != 1)
        columns += [
            Column(own.name, ["ours", *scale], direction=better),
            Column(own.name, ["paper", *scale], is_quoted=True, direction=better),
        ]
        meanings.append(f"{own.name}: {metric_column(table.set, own.metric).explanation}")
    measured = [values_of(run.summary, table.set, own.metric) for own in paper.columns]
    partial, rows = partial_answers(run.details, table.set), []
    for system in [*table.rows, *[HUMAN] * paper.shows_references]:
        their_name, figures = table.rows.get(system, ("", [None] * len(paper.columns)))
        row: list[Cell | str] = [Cell(system, [their_name] if their_name else [])]
        for own, values, theirs in zip(paper.columns, measured, figures, strict=True):
            ours = values[system] * own.scale if system in values.keys() - partial else None
            row += [number(value, f".{own.digits}f") for value in (ours, theirs)]
        rows.append(row)
    note = f"A system that did not run on all of the set has a dash. {' '.join(meanings)}"
    return Table(
        f"{paper.name}, {table.title}", columns, rows, note, is_folded=table.set != "random"
    )
