"""Whom to forget: their dialogues in any run that is still here, and text that is only theirs."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ..corpus.ids import dialogue_of, own_id_key, person_key
from ..errors import InputError
from .search import (
    LONGEST_PASSAGE,
    batches_of,
    columns_of,
    dialogues_of,
    is_among,
    matching,
    strings_in,
)

_PLAIN = re.compile(r"\w[\w ,]*\w")  # what no format escapes, apart from JSON's \u
_WORD = re.compile(r"\w{4,40}")
_SHORTEST_PASSAGE = 20  # bytes; a shorter one turns up by chance
_ADVICE = "Nothing was changed. If the source is newer than the runs, `dvc repro filter` reads it"


@dataclass(frozen=True)
class Subject:
    people: list[str]  # their keys, and those of the user's own ids
    dialogues: list[str]
    passages: set[str]  # one of each turn and fact, unless another dialogue has it too
    words: set[str]  # likewise


def find_subject(
    people: Sequence[str], ids: Sequence[str], tables: Sequence[Path], forgotten: Collection[str]
) -> Subject:
    """`ids` are ours or the user's own."""
    columns = {path: columns_of(path) for path in tables}
    by_person, by_id = (dict[str, set[str]]() for _ in range(2))
    wanted = {
        "person": people,
        "own_id": ids,
        "conversation": ids,
        "id": list(map(dialogue_of, ids)),
    }
    ledgers = [p for p, own in columns.items() if "id" in own and {"line", "own_id"} & {*own}]
    for path in ledgers:
        for batch in batches_of(path, [name for name in wanted if name in columns[path]]):
            batch = batch.set_column(
                batch.column_names.index("id"), "id", dialogues_of(batch["id"])
            )
            for name in batch.column_names:
                for row in batch.filter(is_among(batch[name], wanted[name])).to_pylist():
                    found = by_person if name == "person" else by_id
                    found.setdefault(row[name], set()).add(row["id"])
    for person in people:
        if person not in by_person and person_key(person) not in forgotten:
            raise InputError(f"no dialogue of any run here has the user_id {person!r}. {_ADVICE}")
    for id_ in ids:
        if not {id_, dialogue_of(id_), own_id_key(id_)} & {*by_id, *forgotten}:
            raise InputError(f"no dialogue of any run here has the id {id_!r}. {_ADVICE}")
    dialogues = sorted(set[str]().union(*by_person.values(), *by_id.values()))

    corpus = [path for path in tables if {"id", "line", "profiles", "turns"} <= {*columns[path]}]
    said = {text for own in _texts(corpus, dialogues, True) for text in own.to_pylist() if text}
    longest = {max(_PLAIN.findall(text), key=len, default="")[:LONGEST_PASSAGE] for text in said}
    passages = {own for own in longest if len(own.encode()) >= _SHORTEST_PASSAGE}
    words = {word.lower() for text in said for word in _WORD.findall(text)}
    for texts in _texts(corpus, dialogues, False):
        passages -= _found_in(texts, passages)
        words -= _found_in(pc.utf8_lower(texts), words)
    # Our id is a hash of the text, so a chat that has since gone on has another.
    own_ids = (id_ for id_ in ids if id_ in by_id and id_ not in dialogues)
    return Subject(
        [*map(person_key, people), *map(own_id_key, own_ids)], dialogues, passages, words
    )


def _texts(tables: Sequence[Path], dialogues: list[str], are_theirs: bool) -> Iterator[pa.Array]:
    """The turns and profiles of these dialogues, or of all others."""
    for path in tables:
        for batch in batches_of(path, ["id", "line", "profiles", "turns"]):
            batch = batch.filter(pc.greater(batch["line"], 0))  # no drills, which borrow text
            own = batch.filter(pc.equal(is_among(dialogues_of(batch["id"]), dialogues), are_theirs))
            yield own["turns"].flatten().field("text")
            yield from strings_in(own["profiles"])


def _found_in(texts: pa.Array, wanted: set[str]) -> set[str]:
    matches = (text for own in matching(texts, wanted) for text in own.unique().to_pylist())
    joined = b"\n".join(matches).decode()
    return {own for own in wanted if own in joined}
