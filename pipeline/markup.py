"""Text for Markdown that stays text."""

import re

from .errors import printable

# An underscore inside a word is plain. The last two would start a link on GitHub.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
