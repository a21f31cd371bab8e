"""The report as Markdown. It is committed, so it holds no corpus text and no reply."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from ..markup import escaped, markdown_table
from .blocks import Block, Cell, Charts, Listing, Paragraph, Private, Report, Standings, Table
from .dag import Dag

_TONES = {"headline": "**{}**", "warning": "> {}"}


def render_markdown(report: Report) -> str:
    parts = [f"# {escaped(report.title)}", *_blocks(report.opening)]
    for section in report.sections:
        parts += [f"## {escaped(section.title)}", *_blocks(section.blocks)]
    return "\n\n".join(parts) + "\n"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph():
                yield _TONES.get(block.tone, "{}").format(escaped(block.text))
            case Table():
                yield from _table(block)
            case Dag():
                yield _mermaid(block)
            case Listing():
                yield "The list holds corpus text and replies, so it is in report.html only."
            case Standings() | Charts():
                pass
            case _:
                assert_never(block)


def _table(table: Table) -> Iterator[str]:
    yield f"### {escaped(table.title)}"
    if table.note:
        yield escaped(table.note)
    header = [Cell(column.heading, column.notes) for column in table.columns]
    numeric = [place for place, column in enumerate(table.columns) if not column.is_text]
    yield markdown_table(([*map(_cell, row)] for row in (header, *table.cells)), numeric)
    if explained := [column for column in table.columns if column.meaning]:
        yield "\n".join(f"- {escaped(f'{own.name}: {own.explanation}')}" for own in explained)


def _cell(cell: Cell) -> str:
    parts = (cell.text, *cell.notes)
    text, *notes = ("in report.html" if isinstance(part, Private) else part for part in parts)
    return escaped(f"{text} ({'; '.join(notes)})" if notes else text)


def _mermaid(dag: Dag) -> str:
    boxes = [f"  {b.name}[[{b.name}]]" if b.is_repeated else f"  {b.name}" for b in dag.boxes]
    arrows = [f"  {parent} --> {child}" for parent, child in dag.paths]
    return "\n".join(["```mermaid", "flowchart TD", *boxes, *arrows, "```"])
