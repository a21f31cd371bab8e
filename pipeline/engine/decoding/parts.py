"""Work in parts that are written as they finish, so that it resumes and can be shared out."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ...files import written_whole
from ...records import Exchange
from ..modeling.devices import Worker
from ..progress import progress_bar


def in_parts(
    work: Callable[[Sequence[Exchange]], Sequence[Any]],
    exchanges: Sequence[Exchange],
    size: int,
    folder: Path,
    worker: Worker,
) -> Iterator[dict[str, Any]]:
    """Fill in the parts that the folder lacks, and return the fields of all records in order."""
    folder.mkdir(exist_ok=True)
    # Parts are the same for any number of workers, so the results are too.
    parts = [(folder / f"{at}.json", at) for at in range(0, len(exchanges), size)]
    for path, at in progress_bar(worker.share(parts), folder.stem, worker, unit="batch"):
        if not _is_whole(path):
            records = work(exchanges[at : at + size])
            with written_whole(path) as partial:
                partial.write_text(json.dumps(list(map(asdict, records))))
    worker.wait_for_all()
    return (fields for path, _ in parts for fields in json.loads(path.read_bytes()))


def _is_whole(path: Path) -> bool:
    try:
        return bool(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return False
