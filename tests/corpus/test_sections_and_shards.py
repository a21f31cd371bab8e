import io
import json

import openpyxl
import pytest

from pipeline.corpus.readers import open_corpus, open_splits
from pipeline.corpus.shards import describe_all
from pipeline.errors import InputError
from pipeline.project.local_data import own_files
from pipeline.project.roles import fetched
from tests.corpus.test_formats import as_parquet


def record(text):
    return {"prompt": text, "completion": "quite."}


def as_json(*names):
    return json.dumps({name: [record(name)] for name in names}).encode()


def as_workbook(*names):
    book, stored = openpyxl.Workbook(), io.BytesIO()
    for name in names:
        sheet = book.create_sheet(name)
        for row in (["dialogue_id", "speaker", "text"], [1, "x", name], [1, "y", "quite."]):
            sheet.append(row)
    book.save(stored)
    return stored.getvalue()


def openings(corpus):
    return [entry.clean_turns()[0].text for _, (_, entry) in corpus.records()]


def folder_of(folder, *names):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        (folder / name).write_bytes(as_parquet([record(name)]))
    return folder


@pytest.mark.parametrize("save", [as_json, as_workbook])
def test_a_files_own_sections_are_its_splits(tmp_path, save):
    files = {"train": tmp_path / "all"}
    files["train"].write_bytes(save("Test", "train", "validation", "spare"))
    corpora = open_splits(files, {})
    assert {split: openings(corpus) for split, corpus in corpora.items()} == {
        "train": ["train"],
        "dev": ["validation"],
        "test": ["Test"],
    }
    assert corpora["train"].ignored == {"section spare": 1}
    assert len(openings(open_corpus(files["train"], {}))) == 4

    corpora = open_splits(files | {"test": folder_of(tmp_path, "own") / "own"}, {})
    assert (openings(corpora["train"]), openings(corpora["test"])) == (["train"], ["own"])
    assert corpora["train"].ignored == {"section Test": 1, "section spare": 1}


@pytest.mark.parametrize(("names", "split"), [(["test"], "train"), (["train", "test"], "dev")])
def test_no_section_stands_in_for_an_earlier_split(tmp_path, names, split):
    (tmp_path / "all").write_bytes(as_json(*names))
    with pytest.raises(InputError, match=f"has no {split} section"):
        open_corpus(tmp_path / "all", {}, split=split)


SHARDS = [f"train-0000{n}-of-00002-3fa{n}.parquet" for n in (0, 1)]


def test_a_folder_from_the_hub(tmp_path):
    others = ["validation-00000-of-00001.parquet", "Test.csv", "README.md", ".DS_Store", "~$a.xlsx"]
    files = own_files(folder_of(tmp_path, *SHARDS, *others))
    names = {role: path.name for role, path in files.items()}
    assert names == {"train": "train-*.parquet", "dev": others[0], "test": others[1]}
    assert openings(open_corpus(files["train"], {})) == SHARDS
    assert [batch.source for batch in open_corpus(files["train"], {}).batches] == SHARDS


def test_fetched_shards_are_one_source(tmp_path):
    folder_of(tmp_path / "train", *SHARDS)
    path = fetched(tmp_path)["train"]
    before = describe_all(path)
    assert (path.name, [shard["name"] for shard in before["shards"]]) == ("train-*.parquet", SHARDS)
    (tmp_path / "train" / SHARDS[1]).write_text("edited")
    assert describe_all(path)["sha256"] != before["sha256"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["train.jsonl", "march.jsonl"], r"march\.jsonl has no role"),
        (["train.jsonl", "dev.jsonl", "valid.jsonl"], "both named dev"),
        ([*SHARDS, "train.csv"], "both named train"),
        (SHARDS[:1], "one of 2 shards, but the folder has 1"),
    ],
)
def test_no_file_of_a_folder_is_passed_over(tmp_path, names, message):
    with pytest.raises(InputError, match=message):
        own_files(folder_of(tmp_path, *names))
