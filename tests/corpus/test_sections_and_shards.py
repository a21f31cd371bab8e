import io
import json

import openpyxl
import pytest

from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.readers import open_corpus, open_splits
from pipeline.corpus.settings import FilterSettings
from pipeline.corpus.shards import describe_all
from pipeline.corpus.survey import survey
from pipeline.errors import InputError
from pipeline.project.local_data import own_files
from pipeline.project.roles import fetched
from tests.corpus.test_formats import as_csv, as_lines, as_parquet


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
    files["train"].write_bytes(save("Test_data", "train", "validation"))
    corpora = open_splits(files, {})
    assert {split: openings(corpus) for split, corpus in corpora.items()} == {
        "train": ["train"],
        "dev": ["validation"],
        "test": ["Test_data"],
    }
    assert corpora["train"].ignored == {}
    assert len(openings(open_corpus(files["train"], {}))) == 3

    corpora = open_splits(files | {"test": folder_of(tmp_path, "own") / "own"}, {})
    assert (openings(corpora["train"]), openings(corpora["test"])) == (["train"], ["own"])
    assert corpora["train"].ignored == {"section Test_data": 1}


@pytest.mark.parametrize(("names", "split"), [(["test"], "train"), (["train", "test"], "dev")])
def test_no_section_stands_in_for_an_earlier_split(tmp_path, names, split):
    (tmp_path / "all").write_bytes(as_json(*names))
    with pytest.raises(InputError, match=f"has no {split} section"):
        open_corpus(tmp_path / "all", {}, split=split)


SETTINGS = FilterSettings(profiles="none")
MARKED = [record(f"{name}?") | {"split": name} for name in ("train", "Test")]
UTTERANCES = [["chat_id", "role", "text", "Split"], [1, "x", "hm", "val"], [1, "y", "so", "val"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_json("train", "eval", "spare"), "'spare' has no role"),
        (as_json("train_v2", "test_v2"), "'train_v2' has no role"),
        (as_workbook("train", "spare"), "'spare' has no role"),
        (as_lines(MARKED).encode(), "`split` says test, .* a file of its own"),
        (as_parquet(MARKED), "`split` says test"),
        (as_csv(UTTERANCES).encode(), "`split` says dev"),
    ],
    ids=["section", "sections", "sheet", "key", "parquet", "column"],
)
def test_check_and_filter_refuse_what_would_be_lost_or_leaked(tmp_path, content, message):
    (path := tmp_path / "all").write_bytes(content)
    with pytest.raises(InputError, match=message):
        survey(path, SETTINGS)
    with pytest.raises(InputError, match=message):
        filter_corpus({"train": path}, SETTINGS, tmp_path / "out")


def test_a_record_may_name_the_split_of_its_file(tmp_path):
    files = {split: tmp_path / f"{split}.jsonl" for split in ("train", "dev", "test")}
    for split, path in files.items():
        path.write_text(as_lines([record(split) | {"split": split}]))
        assert survey(path, SETTINGS).kept == 1
    assert filter_corpus(files, SETTINGS, tmp_path / "out")["test"].kept == {"test": 1}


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
