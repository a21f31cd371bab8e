"""Generation in parts that are written as they finish, so that it resumes and can be shared out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from ..records import Candidate, Exchange, Generation, Presence
from .decoder import Decoder


def generate_in_parts(
    decoder: Decoder,
    exchanges: Sequence[Exchange],
    folder: Path,
    force: Presence | None = None,
) -> Iterator[Generation]:
    """Fill in the parts that the folder lacks, and return all generations in order."""
    # Parts are the same for any number of workers, so the results are too.
    size, worker = decoder.settings.batch_size, decoder.worker
    parts = [(folder / f"{at}.json", at) for at in range(0, len(exchanges), size)]
    shown = None if worker.leads else True
    for path, at in tqdm(worker.share(parts), "candidates", unit="batch", disable=shown):
        if not _is_whole(path):
            generations = decoder.generate(exchanges[at : at + size], force)
            partial = path.with_suffix(".partial")
            partial.write_text(json.dumps(list(map(asdict, generations))))
            partial.replace(path)
    worker.wait_for_all()
    return (generation for path, _ in parts for generation in _read_part(path))


def _is_whole(path: Path) -> bool:
    try:
        return bool(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return False


def _read_part(path: Path) -> Iterator[Generation]:
    for fields in json.loads(path.read_bytes()):
        fields["candidates"] = tuple(Candidate(**candidate) for candidate in fields["candidates"])
        fields["presence_weights"] = tuple(fields["presence_weights"])
        yield Generation(**fields)
