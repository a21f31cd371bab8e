"""The errors that users can fix themselves."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

LESS_MEMORY = "lower compute.pass_tokens or decoding.batch_size, or take a smaller backbone"
_EXHAUSTED = {
    "No space left|disk is full": "the disk is full",
    "MemoryError|out of memory|(can't|Cannot) allocate memory|not enough memory|bad_alloc": (
        f"out of memory; {LESS_MEMORY}"
    ),
}


class InputError(Exception):
    """A bad record, file or setting. Shown as one message, which names the place and the cause."""


class CutWarning(UserWarning):
    """A text was over a model's limit, so a part of it played no part."""


def require_format(stored: str, found: object, wanted: int) -> None:
    """`stored` names the file and what it holds."""
    if found != wanted:
        raise InputError(f"{stored} of format {found}, but this release reads format {wanted}")


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that a terminal acts on none."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda found: ascii(found[0])[1:-1], text)


@contextmanager
def reporting_errors() -> Iterator[None]:
    """End the program with one message, and no traceback, for bad input or a failed write."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {printable(str(error))}")
    except Exception as error:  # torch, safetensors, tokenizers and SQLite have their own errors
        for pattern, advice in _EXHAUSTED.items():
            if re.search(pattern, f"{type(error).__name__} {error}"):
                sys.exit(f"error: {advice}: {str(error) or type(error).__name__}")
        raise
