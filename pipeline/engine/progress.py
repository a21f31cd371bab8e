"""Progress bars, on a terminal only."""

import os
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from .modeling.devices import Worker


def progress_bar(items: Iterable[Any], name: str, worker: Worker, **options: Any) -> tqdm:
    line = int(os.environ.get("BIPERSONA_JOB", 0))  # jobs that run side by side have one each
    return tqdm(items, name, position=line, disable=None if worker.leads else True, **options)
