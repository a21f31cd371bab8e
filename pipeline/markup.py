"""Text for Markdown that stays text."""

import re
from collections.abc import Container, Iterable, Sequence

from .errors import printable

# An underscore inside a word is plain. The last two would start a link on GitHub.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))


def markdown_table(rows: Iterable[Sequence[str]], numeric: Container[int] = ()) -> str:
    """The first row is the header. Cells must be escaped already."""
    header, *others = rows
    rule = ["--:" if column in numeric else "---" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *others))
