import gzip

import conceptnet_lite
import pandas as pd
import pytest

from benchmarks.conceptnet_dump import write_dump
from pipeline.errors import InputError
from pipeline.lexicon import assertions
from pipeline.lexicon.conceptnet import import_conceptnet, read_edges
from pipeline.lexicon.negative_sets import apply_conceptnet
from pipeline.lexicon.negative_table import (
    Entry,
    build_table,
    negative_sets,
    read_table,
    write_table,
)
from pipeline.lexicon.settings import ConceptNetSettings

EDGES = """
Antonym en/dog en/cat 3.5
Antonym en/dog en/maybe 0.3
Antonym en/dog en/undog 1.0
Antonym en/man/n en/woman 1.0
IsA en/woman en/man/n/wn/person 2.0
IsA en/dog/n en/pet 1.0
IsA en/poodle en/dog 2.0
Synonym en/hound en/dog 1.0
FormOf en/doggo en/dog 1.0
Synonym en/dog en/domestic_dog 2.0
Synonym fr/chien en/dog 1.0
RelatedTo en/dog en/horse 1.0
Antonym zh/買 zh/賣 1.0
Synonym zh/開心 zh/高兴 1.0
"""


def row(relation, start, end, weight):
    return f'/a/[]\t/r/{relation}\t/c/{start}\t/c/{end}\t{{"weight": {weight}}}\n'


ROWS = [row(*line.split()) for line in EDGES.strip().splitlines()]
DUMP = "".join(ROWS).encode()


@pytest.fixture
def imported(tmp_path):
    def run(content=DUMP, name="dump.csv", language="en"):
        source, database = tmp_path / name, tmp_path / "out.db"
        source.write_bytes(content)
        import_conceptnet(source, language, database)
        assert source.read_bytes() == content
        return database

    return run


def test_the_join_gives_what_the_orm_gives(imported):
    database = imported()
    conceptnet_lite.connect(database, db_download_url=None)
    expected = [
        (edge.relation.name.title().replace("_", ""), edge.start.text, edge.end.text, weight)
        for edge in conceptnet_lite.Edge.select()
        for weight in [edge.etc["weight"]]
    ]
    conceptnet_lite.db.db.close()
    assert list(read_edges(database, "en")) == expected
    assert len(expected) == 9


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("dump.csv.gz", gzip.compress(DUMP, mtime=0)),
        ("windows.csv", b"\xef\xbb\xbf" + DUMP.replace(b"\n", b"\r\n")),
        ("blank lines.csv", b"\n" + DUMP.replace(b"\n", b"\n\n").rstrip()),
        ("quoted.csv", DUMP.replace(b'{"weight"', b'"{""weight""').replace(b"}", b'}"')),
        ("padded.csv", DUMP.replace(b"\t", b" \t")),
    ],
    ids=["gzip", "windows", "blank", "quoted", "padded"],
)
def test_every_form_of_a_dump_gives_the_same_bytes(imported, name, content):
    assert imported().read_bytes() == imported(content, name).read_bytes()


def test_an_existing_database_gives_the_same_bytes_as_its_dump(imported, tmp_path):
    expected = imported().read_bytes()
    full = tmp_path / "full.db"
    conceptnet_lite.db.load_dump_to_db(tmp_path / "dump.csv", full, delete_dump=False)
    conceptnet_lite.db.db.close()
    assert imported(full.read_bytes(), "my #1.db").read_bytes() == expected
    with pytest.raises(InputError, match="its own source"):
        import_conceptnet(full, "en", full)


def test_the_block_filter_equals_a_plain_loop(tmp_path):
    path = tmp_path / "dump.csv.gz"
    write_dump(path, 12_345)
    rows = [line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]
    expected = [
        (relation[3:], start.split("/")[3], end.split("/")[3], 1.0)
        for _, relation, start, end, _ in rows
        if relation[3:] in assertions.RELATIONS and start[:6] == end[:6] == "/c/en/"
    ]
    assert (len(rows), len(expected)) == (12_345, 321)
    assert list(assertions.read_assertions(path, "en")) == expected


@pytest.mark.parametrize("block_bytes", [100, 1 << 20])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"a,b,c,d,e\n", "5 tab-separated columns"),
        (b"uri\trelation\tstart\tend\tjson\n", "expected a relation"),
        (row("IsA", "en/a", "en/b", '"heavy"').encode(), "JSON with a weight"),
        (row("IsA", "en/", "en/b", 1).encode(), "no term"),
        (row("IsA", "en/café", "en/b", 1).encode("latin-1"), "utf-8"),
    ],
)
def test_a_bad_row_is_named(imported, tmp_path, monkeypatch, block_bytes, bad, cause):
    monkeypatch.setattr(assertions, "_BLOCK_BYTES", block_bytes)
    with pytest.raises(InputError, match=rf"dump.csv:{len(ROWS) + 1}: .*{cause}"):
        imported(DUMP + bad + DUMP)
    assert [path.name for path in tmp_path.iterdir()] == ["dump.csv"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.csv.gz", gzip.compress(DUMP)[:-20], "cannot be read"),
        ("plain.csv.gz", DUMP, "cannot be read"),
        ("empty.csv", b"", "no Antonym"),
        ("other.db", b"SQLite format 3\0" + bytes(200), "not a conceptnet-lite database"),
    ],
    ids=["cut", "plain", "empty", "database"],
)
def test_a_bad_file_is_named(imported, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: {cause}"):
        imported(content, name)


def test_a_missing_source_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.db"):
        import_conceptnet(tmp_path / "absent.db", "en", tmp_path / "out.db")


def neighbours_table(**sets):
    return build_table(
        Entry(word, negative, True, "neighbour", 0.75)
        for word, negatives in sets.items()
        for negative in negatives.split()
    )


def test_conceptnet_removes_safe_neighbours_and_adds_antonyms(imported):
    table = neighbours_table(
        dog="pet poodle hound dogs doggo horse",
        dogs="pets cats",
        man="woman",
        cat="maybe",
        two="2 three",
    )
    edited = apply_conceptnet(table, imported(), "en", ConceptNetSettings())
    reasons = {(entry.word, entry.negative): entry.reason for entry in edited.itertuples()}
    assert [reasons["dog", word] for word in ("pet", "poodle", "hound", "dogs", "doggo")] == [
        *("hypernym", "hyponym", "synonym", "form", "form")
    ]
    assert (reasons["dogs", "pets"], reasons["two", "2"]) == ("hypernym", "numeral")
    sets = negative_sets(edited)
    assert sets["dog"] == ("horse", "cat", "cats")
    assert sets["dogs"] == ("cats", "cat")
    assert (sets["man"], sets["woman"], sets["two"]) == (("woman",), ("man",), ("three",))

    noisy = apply_conceptnet(table, imported(), "en", ConceptNetSettings(min_antonym_weight=0))
    assert "maybe" in negative_sets(noisy)["dog"]


def test_traditional_edges_hold_for_simplified_words(imported):
    table = neighbours_table(开心="高兴 卖", 买="高兴")
    edited = apply_conceptnet(table, imported(language="zh"), "zh", ConceptNetSettings())
    assert negative_sets(edited) == {"开心": ("卖",), "买": ("高兴", "卖"), "卖": ("买",)}


@pytest.mark.parametrize("sets", [{}, {"null": "nan none NA", "007": "1.50 true"}])
def test_a_table_is_read_as_written(tmp_path, imported, sets):
    table = apply_conceptnet(neighbours_table(**sets), imported(), "en", ConceptNetSettings())
    write_table(table, tmp_path / "sets.tsv")
    read = read_table(tmp_path / "sets.tsv")
    pd.testing.assert_frame_equal(read, table)
    assert negative_sets(read) == {word: tuple(others.split()) for word, others in sets.items()}
