"""One rater's xlsx: a tab of replies with validated cells, and a tab with the rubric."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from xlsxwriter import Workbook

from ..records import Exchange
from .blinding import shuffled_for
from .criteria import CRITERIA
from .key import Key
from .wording import Wording

_WIDTHS = {
    "item": 17,
    "user_profile": 28,
    "robot_profile": 28,
    "history": 60,
    "last_turn": 28,
    "reply": 34,
}
_WRAPPED = {"text_wrap": True, "valign": "top", "align": "left"}
_HEADER = _WRAPPED | {"bold": True, "bg_color": "#D9E1F2"}


def workbook_for(
    rater: int, key: Key, exchanges: Mapping[str, Exchange], wording: Wording
) -> bytes:
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        rows = [
            {"item": item.id_for(rater), "reply": item.reply}
            | wording.context(exchanges[item.exchange])
            for item in shuffled_for(rater, key)
        ]
        _add_ratings(book, rows, key.criteria, wording)
        _add_rubric(book, key.criteria, wording)
    return content.getvalue()


def _add_ratings(
    book: Workbook, rows: Sequence[Mapping[str, str]], criteria: Sequence[str], wording: Wording
) -> None:
    tab = book.add_worksheet("ratings")
    text = book.add_format(_WRAPPED | {"top": 4})
    answer = book.add_format({"valign": "top", "align": "center", "border": 4})
    shown = [name for name in _WIDTHS if any(row[name] for row in rows)]
    headers = [name.replace("_", " ") for name in (*shown, *criteria)]
    tab.write_row(0, 0, headers, book.add_format(_HEADER))
    for column, name in enumerate(shown):
        tab.set_column(column, column, _WIDTHS[name])
        for number, row in enumerate(rows, 1):
            tab.write_string(number, column, row[name], text)
    for column, name in enumerate(criteria, len(shown)):
        choices = CRITERIA[name].choices
        rule = {
            "validate": "list",
            "source": list(choices),
            "input_message": wording.criteria[name].question,
            "error_message": " / ".join(map(str, choices)),
        }
        tab.set_column(column, column, 15, answer)
        tab.data_validation(1, column, len(rows), column, rule)
    tab.set_row(0, 32)
    tab.freeze_panes(1, 0)
    tab.autofilter(0, 0, len(rows), len(headers) - 1)


def _add_rubric(book: Workbook, criteria: Sequence[str], wording: Wording) -> None:
    tab, header = book.add_worksheet("rubric"), book.add_format(_HEADER)
    tab.set_column(0, 0, 24, book.add_format(_WRAPPED))
    tab.set_column(1, 1, 100, book.add_format(_WRAPPED))
    tab.write_column(0, 1, wording.instructions)
    row = len(wording.instructions) + 1
    for name in criteria:
        rubric = wording.criteria[name]
        tab.write_row(row, 0, [name.replace("_", " "), rubric.question], header)
        tab.write_column(row + 1, 0, CRITERIA[name].choices)
        tab.write_column(row + 1, 1, rubric.meanings)
        row += len(rubric.meanings) + 2
    tab.activate()  # raters see it first
