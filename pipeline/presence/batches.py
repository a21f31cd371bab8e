"""Labels batches of dialogues, on several cores when there are many.

It works on Arrow columns, so that what labelling does not read never becomes a Python object.
"""

from collections.abc import Callable, Iterator
from itertools import chain, islice

import loky
import pyarrow as pa

from ..records import Profile
from ..tables import DIALOGUES
from .decision import label
from .mentions import MentionFinder

_BATCHES_WORTH_A_POOL = 8
_MAX_WORKERS = 4  # each holds its own jieba dictionary and caches
_IDLE_SECONDS = 60  # workers leave by themselves if their parent is killed

_worker_finder: MentionFinder


def label_batches(
    batches: Iterator[pa.RecordBatch], make_finder: Callable[[], MentionFinder]
) -> Iterator[pa.RecordBatch]:
    """In their order, with only a few in memory at a time."""
    head = list(islice(batches, _BATCHES_WORTH_A_POOL))
    batches = chain(head, batches)
    workers = min(loky.cpu_count(), _MAX_WORKERS)
    if len(head) < _BATCHES_WORTH_A_POOL or workers == 1:
        finder = make_finder()
        yield from (_label(batch, finder) for batch in batches)
        return
    with loky.ProcessPoolExecutor(
        workers, timeout=_IDLE_SECONDS, initializer=_start_worker, initargs=(make_finder,)
    ) as pool:
        while group := list(islice(batches, 4 * workers)):
            yield from pool.map(_label_in_worker, group)


def _start_worker(make_finder: Callable[[], MentionFinder]) -> None:
    global _worker_finder
    _worker_finder = make_finder()


def _label_in_worker(batch: pa.RecordBatch) -> pa.RecordBatch:
    return _label(batch, _worker_finder)


def _label(batch: pa.RecordBatch, finder: MentionFinder) -> pa.RecordBatch:
    profiles = (
        Profile(gender, area, tuple(interests), tuple(sentences))
        for gender, area, interests, sentences in _rows(
            batch["profiles"].flatten(), "gender", "area", "interests", "sentences"
        )
    )
    turns = batch["turns"].flatten()
    spoken = _rows(turns, "speaker", "text")
    presences, evidence, offsets = [], [], [0]
    for length in batch["turns"].value_lengths().to_pylist():
        pair = next(profiles), next(profiles)
        for speaker, text in islice(spoken, length):
            presence, reasons = label(text, pair[speaker], pair[1 - speaker], finder)
            presences.append(presence)
            evidence.append(reasons)
        offsets.append(len(presences))

    fields = list(DIALOGUES.field("turns").type.value_type)
    labels = {"presence": presences, "evidence": evidence}
    children = [
        pa.array(labels[field.name], field.type)
        if field.name in labels
        else turns.field(field.name)
        for field in fields
    ]
    labelled = pa.ListArray.from_arrays(
        offsets, pa.StructArray.from_arrays(children, fields=fields)
    )
    columns = [labelled if name == "turns" else batch[name] for name in DIALOGUES.names]
    return pa.RecordBatch.from_arrays(columns, schema=DIALOGUES)


def _rows(structs: pa.StructArray, *fields: str) -> Iterator[tuple]:
    return zip(*(structs.field(field).to_pylist() for field in fields), strict=True)
