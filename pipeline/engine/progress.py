"""Progress: a bar on a terminal, and in a log a line now and then."""

import os
import sys
import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

if TYPE_CHECKING:  # a bot behind a server needs no torch
    from .modeling.devices import Worker

_SECONDS_BETWEEN_LINES = 30
_LINE = "{desc}: {unit} {n_fmt} of {total_fmt}{postfix}, {remaining} left"


def progress_bar(
    items: Iterable[Any] | None, name: str, worker: "Worker | None" = None, **options: Any
) -> tqdm:
    options["disable"] = worker is not None and not worker.leads
    if sys.stderr.isatty():
        line = int(os.environ.get("BIPERSONA_JOB", 0))  # jobs that run side by side have one each
        return tqdm(items, name, position=line, **options)
    return _Lines(items, name, **options | {"bar_format": _LINE, "leave": False, "miniters": 1})


class _Lines(tqdm):
    _shown_at = 0.0

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        """tqdm also calls this at the start, for each new postfix, and with "" at the end."""
        now = time.monotonic()
        interval = float(os.environ.get("TQDM_MININTERVAL", _SECONDS_BETWEEN_LINES))
        if not self._shown_at:
            self._shown_at = now
        elif msg is None and now - self._shown_at >= interval:
            self._shown_at = now
            print(self, file=sys.stderr, flush=True)
        return False
