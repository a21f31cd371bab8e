"""One spelling for all corpora, or a judge would tell their labels by capitals and spaces."""

import re

_SPACE_BEFORE_MARK = re.compile(r" (?=[.,;:!?])")
_CONTRACTION = re.compile(
    r"(?:(?<=\w) ?' ?|(?<=n) (?=t\b)"
    r"|\b(i|you|s?he|it|we|they|that|there|what) )(m|s|t|d|ll|re|ve)\b"
)


def plain_text(text: str) -> str:
    """Dialogue NLI's "i can t swim ." and a person's "I can't swim." become the same."""
    text = " ".join(text.lower().replace("\u2019", "'").split())
    return _CONTRACTION.sub(r"\1'\2", _SPACE_BEFORE_MARK.sub("", text)).removesuffix(".")
