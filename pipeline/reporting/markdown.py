"""The report as Markdown. It is committed, so it holds no corpus text."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from ..markup import escaped, markdown_table
from .blocks import Block, Cell, Charts, Context, Explorer, Paragraph, Report, Table, Tiles
from .dag import Dag


def render_markdown(report: Report) -> str:
    parts = [f"# {escaped(report.title)}", *_blocks(report.opening)]
    for section in report.sections:
        parts += [f"## {escaped(section.title)}", *_blocks(section.blocks)]
    return "\n\n".join(parts) + "\n"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph():
                yield ("> " if block.is_warning else "") + escaped(block.text)
            case Tiles():
                yield " · ".join(f"**{value}** {escaped(noun)}" for value, noun in block.figures)
            case Table():
                yield from _table(block)
            case Dag():
                yield _mermaid(block)
            case Context():
                yield f"Context {escaped(block.exchange.id)}. Its text is in report.html only."
                yield from _table(block.replies)
            case Explorer():
                yield "They hold corpus text, so they are in report.html only."
            case Charts():
                pass
            case _:
                assert_never(block)


def _table(table: Table) -> Iterator[str]:
    if table.title:
        yield f"### {escaped(table.title)}"
    if table.note:
        yield escaped(table.note)
    header = [Cell(column.name, column.notes) for column in table.columns]
    numeric = [place for place, column in enumerate(table.columns) if not column.is_text]
    yield markdown_table(([*map(_cell, row)] for row in (header, *table.cells)), numeric)


def _cell(cell: Cell) -> str:
    return escaped(f"{cell.text} ({'; '.join(cell.notes)})" if cell.notes else cell.text)


def _mermaid(dag: Dag) -> str:
    boxes = [f"  {b.name}[[{b.name}]]" if b.is_repeated else f"  {b.name}" for b in dag.boxes]
    arrows = [f"  {parent} --> {child}" for parent, child in dag.paths]
    return "\n".join(["```mermaid", "flowchart TD", *boxes, *arrows, "```"])
