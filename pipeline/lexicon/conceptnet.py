"""The one module that touches conceptnet-lite and its database.

`conceptnet_lite.connect` is never called: it downloads when a file is missing, and opens an
existing one for writing.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from conceptnet_lite.db import RelationName, db, load_dump_to_db

from ..errors import InputError
from ..records import Language
from .assertions import RELATIONS, Assertion, read_assertions

_SQLITE_HEADER = b"SQLite format 3\0"
_RELATION_OF_NAME = {
    RelationName.ANTONYM: "Antonym",
    RelationName.FORM_OF: "FormOf",
    RelationName.IS_A: "IsA",
    RelationName.SYNONYM: "Synonym",
}
_EDGES = f"""
SELECT relation.name, start_label.text, end_label.text, json_extract(edge.etc, '$.weight')
FROM edge
JOIN relation ON relation.id = edge.relation_id
JOIN concept AS start_concept ON start_concept.id = edge.start_id
JOIN concept AS end_concept ON end_concept.id = edge.end_id
JOIN label AS start_label ON start_label.id = start_concept.label_id
JOIN label AS end_label ON end_label.id = end_concept.label_id
JOIN language ON language.id = start_label.language_id AND language.id = end_label.language_id
WHERE language.name = ? AND relation.name IN {tuple(_RELATION_OF_NAME)}
ORDER BY edge.id
"""


def import_conceptnet(source: Path, language: Language, database: Path) -> None:
    """Builds a small database from a dump or from another database, which is only read."""
    read = read_edges if _is_database(source) else read_assertions
    if database.exists() and database.samefile(source):
        raise InputError(f"{source}: the imported database would replace its own source")
    with TemporaryDirectory(dir=database.parent) as folder:
        dump, built = Path(folder, "assertions.csv"), Path(folder, "conceptnet.db")
        if not (count := _write_dump(read(source, language), language, dump)):
            raise InputError(
                f"{source}: no {', '.join(RELATIONS)} edge joins two words of language {language}"
            )
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):  # it has no quiet mode
            load_dump_to_db(dump, built, edge_count=count, delete_dump=False)
        db.close()
        built.replace(database)


def read_edges(database: Path, language: Language) -> Iterator[Assertion]:
    """Every edge that has one of RELATIONS and both ends in the language, by one join."""
    try:
        with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as sql:
            for name, start, end, weight in sql.execute(_EDGES, (language,)):
                if not isinstance(weight, int | float):
                    raise InputError(f"{database}: the edge {start} {name} {end} has no weight")
                yield Assertion(_RELATION_OF_NAME[name], start, end, float(weight))
    except sqlite3.Error as error:
        raise InputError(f"{database}: not a conceptnet-lite database: {error}") from error


def _is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _write_dump(assertions: Iterable[Assertion], language: Language, path: Path) -> int:
    count = 0
    with path.open("w", encoding="locale") as file:  # the encoding that conceptnet-lite reads
        for relation, start, end, weight in assertions:
            if "_" not in start + end:  # a phrase is never a word of a set
                ends = f"/c/{language}/{start}\t/c/{language}/{end}"
                file.write(f'\t/r/{relation}\t{ends}\t{{"weight": {weight}}}\n')
                count += 1
    return count
