"""The papers' tables for the systems that ran, with the papers' figures beside ours."""

from ..blocks import Block, Cell, Column, Paragraph, Section, Table, number, text_columns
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
        tables = [t for t in paper.tables if t.set in run.sets and t.rows.keys() & run.systems]
        if tables:
            blocks.append(Paragraph(f"{paper.name} is {paper.citation}. {paper.conditions}"))
            blocks += [_table(run, paper, table) for table in tables]
    first = (
        Paragraph(_CAUTION, is_warning=True) if blocks else Paragraph("No system of theirs ran.")
    )
    return Section("The papers' tables", [first, *blocks])


def _table(run: FinishedRun, paper: Paper, table: PaperTable) -> Table:
    columns = text_columns("system")
    for column in paper.columns:
        name = column.name if column.scale == 1 else f"{column.name} ×{column.scale:,}"
        columns += [Column(name, ["ours"]), Column(name, ["paper"], is_quoted=True)]
    systems = [system for system in table.rows if system in run.systems_on_all_of(table.set)]
    rows = []
    for system in systems + (run.references if paper.shows_references else []):
        their_name, figures = table.rows.get(system, ("", [None] * len(paper.columns)))
        row: list[Cell | str] = [Cell(system, [their_name] if their_name else [])]
        for column, theirs in zip(paper.columns, figures, strict=True):
            ours = run.summary[system][table.set].get(column.metric)
            row += [number(v, f".{column.digits}f") for v in (ours and ours * column.scale, theirs)]
        rows.append(row)
    missing = ", ".join(system for system in table.rows if system not in systems)
    return Table(
        f"{paper.name}, {table.title}",
        columns,
        rows,
        missing and f"Not run on all of this set: {missing}.",
    )
