"""Made-up files in the shape and at the size of each official download, through its reader."""

import io
import json
import sqlite3
import tarfile
import zipfile
from collections import Counter
from contextlib import closing

import pyarrow.parquet as pq
import pytest

from benchmarks.conceptnet_dump import write_dump
from benchmarks.ingest import write_corpus
from pipeline.corpus.download import copy_member
from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.pairs import read_pairs
from pipeline.corpus.settings import FilterSettings
from pipeline.lexicon.conceptnet import import_conceptnet
from pipeline.project.presets import preset_params
from pipeline.tables import read_dialogues
from tests.corpus.test_pairs import decode_line


def unpacked(archive, role):
    """The member that the preset asks for."""
    member = preset_params("personachat")["sources"]["files"][role]["member"]
    with (archive.parent / role).open("wb") as file:
        copy_member(archive, member, file)
    return archive.parent / role


def rows(folder, *tables):
    return sum(pq.read_metadata(folder / f"{table}.parquet").num_rows for table in tables)


def test_dialogue_nli_is_one_array_on_one_line(tmp_path):
    labels = ("positive", "neutral", "negative")
    triple = ["i", "have_pet", "goat"]
    records = [
        {"id": f"train_{n}", "sentence1": f"i feed goat {n} at dawn .", "triple1": triple}
        | {"sentence2": "i keep goats .", "triple2": triple, "label": labels[n % 3], "dtype": "a"}
        for n in range(310_110)
    ]
    with zipfile.ZipFile(tmp_path / "dialogue_nli.zip", "w") as archive:
        archive.writestr("dnli/dialogue_nli/dialogue_nli_train.jsonl", json.dumps(records))
    pairs = read_pairs(unpacked(tmp_path / "dialogue_nli.zip", "judge_train"))
    assert set(Counter(pair.verdict for pair in pairs).values()) == {103_370}
    assert pairs[-1].reply == "i feed goat 310109 at dawn ."


def test_decode_has_27_184_chats_of_which_half_contradict(tmp_path):
    texts = [f"this is turn {n}, " + "and it goes on " * 4 for n in range(11)]
    lines = (decode_line(texts, n % 2 == 0, [4, 10]) for n in range(27_184))
    with zipfile.ZipFile(tmp_path / "decode_v0.1.zip", "w") as archive:
        archive.writestr("decode_v0.1/train.jsonl", "".join(lines))
    pairs = read_pairs(unpacked(tmp_path / "decode_v0.1.zip", "judge_turns_train"))
    assert Counter(pair.verdict for pair in pairs) == {"contradicted": 13_592, "consistent": 13_592}


def test_kvpi(tmp_path):
    header = "ID\tQuery\tResponse\tProfile\tDomain\tConsistency_Label\tAnnotated_Attributes\n"
    profile = "{'constellation': '白羊座', 'loc': '四川 绵阳', 'gender': 'female'}"
    lines = (
        f"{n}\t在吗\t烤了{n}个面包\t{profile}\t{n % 3}\t{n % 3}\tNone\n" for n in range(96_540)
    )
    (tmp_path / "KvPI_train.txt").write_text(header + "".join(lines), "utf-8")
    assert len(read_pairs(tmp_path / "KvPI_train.txt")) == 96_540


def convai2_dialogue(name, is_swapped):
    owners = ("partner's", "your") if is_swapped else ("your", "partner's")
    facts = [
        f"{owner} persona: i own boat {speaker}{fact} of fleet {name}."
        for speaker, owner in enumerate(owners)
        for fact in range(4)
    ]
    turns = [f"turn {turn} of talk {name} is about the tides at dusk ." for turn in range(14)]
    turns = ["__SILENCE__", *turns[:-1]] if is_swapped else turns
    lines = [*facts, *map("\t".join, zip(turns[::2], turns[1::2], strict=True))]
    return "".join(f"{number} {line}\n" for number, line in enumerate(lines, 1))


@pytest.mark.slow
def test_convai2_holds_each_training_dialogue_twice(tmp_path):
    members = {
        "train": [convai2_dialogue(n, swapped) for swapped in (False, True) for n in range(8939)],
        "valid": [convai2_dialogue(f"v{n}", False) for n in range(1000)],
    }
    with tarfile.open(tmp_path / "convai2.tgz", "w:gz", compresslevel=1) as archive:
        for name, dialogues in members.items():
            content = "".join(dialogues).encode()
            member = tarfile.TarInfo(f"{name}_both_original_no_cands.txt")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    files = {role: unpacked(tmp_path / "convai2.tgz", role) for role in ("train", "test")}
    filter_corpus(files, FilterSettings(("sentences",)), tmp_path)
    assert (rows(tmp_path, "train", "dev"), rows(tmp_path, "test")) == (17_878, 1000)
    train, dev = (
        {dialogue.turns[0].text for dialogue in read_dialogues(tmp_path / f"{split}.parquet")}
        for split in ("train", "dev")
    )
    assert dev
    assert not train & dev


@pytest.mark.slow
def test_personal_dialog(tmp_path):
    write_corpus(tmp_path / "dialogues_train.jsonl", 5_438_165)
    settings = FilterSettings(("gender", "area", "interests"), dev_share=0.025)
    filter_corpus({"train": tmp_path / "dialogues_train.jsonl"}, settings, tmp_path)
    (tmp_path / "dialogues_train.jsonl").unlink()
    assert rows(tmp_path, "train", "dev", "test", "dropped") == 5_438_165
    assert rows(tmp_path, "train") > 300_000


@pytest.mark.slow
def test_conceptnet(tmp_path):
    write_dump(tmp_path / "assertions.csv.gz", 34_074_917)
    import_conceptnet(tmp_path / "assertions.csv.gz", "en", tmp_path / "conceptnet.db")
    (tmp_path / "assertions.csv.gz").unlink()
    with closing(sqlite3.connect(tmp_path / "conceptnet.db")) as database:
        assert database.execute("select count(*) from edge").fetchone()[0] > 500_000
