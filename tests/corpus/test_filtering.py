import json
import re
from collections import Counter

import pyarrow.parquet as pq
import pytest

from benchmarks import ingest
from pipeline.corpus import blocks
from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.settings import FilterSettings
from pipeline.errors import InputError
from pipeline.tables import DIALOGUES, read_dialogues

SPLITS = ("train", "dev", "test", "test_biased")


def person(name):
    return {"gender": "female", "area": f"Shire, {name}", "interests": ["chess"]}


def talk(topic, texts=None):
    texts = texts or [f"have you heard the news about {topic}", "not one word of it", "well then"]
    return {
        "profiles": [person(f"Upper {topic}"), person(f"Lower {topic}")],
        "turns": [{"speaker": index % 2, "text": text} for index, text in enumerate(texts)],
    }


def swapped(record):
    turns = [turn | {"speaker": 1 - turn["speaker"]} for turn in record["turns"]]
    return {"profiles": record["profiles"][::-1], "turns": turns}


def extended(record):
    return record | {"turns": [*record["turns"], {"speaker": 1, "text": "one more thing"}]}


def shortened(record):
    return record | {"turns": record["turns"][:2]}


def load(out):
    """Reads every output, and checks that together they account for each record once."""
    result = {split: list(read_dialogues(out / f"{split}.parquet")) for split in SPLITS}
    dropped = pq.read_table(out / "dropped.parquet").to_pylist()
    funnel = json.loads((out / "funnel.json").read_bytes())
    rows = [(d.id, d.source, d.line, split) for split in SPLITS for d in result[split]]
    rows += [tuple(row.values()) for row in dropped]
    assert len({row[0] for row in rows}) == len(rows) == sum(f["read"] for f in funnel.values())
    assert all(re.fullmatch(r"[\w.~-]{1,40}", row[0], re.ASCII) for row in rows)
    counted = Counter()
    for file in funnel.values():
        counted.update(
            {(file["source"], k): n for k, n in (file["kept"] | file["dropped"]).items()}
        )
    assert counted == Counter((row[1], row[3]) for row in rows)
    return result | {"dropped": dropped, "funnel": funnel}


@pytest.fixture
def run(tmp_path):
    def run(settings=None, **corpus):
        files = {name: tmp_path / f"{name}.jsonl" for name in corpus}
        for name, records in corpus.items():
            files[name].write_text("".join(json.dumps(record) + "\n" for record in records))
        defaults = {
            "required": ("interests", "area", "gender"),
            "dev_share": 0.2,
            "test_share": 0.2,
        }
        filter_corpus(files, FilterSettings(**defaults | (settings or {})), tmp_path / "out")
        return load(tmp_path / "out")

    return run


def reasons(result):
    return {(row["source"], row["line"]): row["reason"] for row in result["dropped"]}


def test_each_drop_has_its_reason(run, tmp_path):
    crowd = talk("crowd")
    crowd["profiles"].append(person("third"))
    crowd["turns"][2]["speaker"] = 2
    train = [
        talk("kept"),
        crowd,
        talk("alone", ["anyone there"]),
        talk("a") | {"profiles": [person("a"), {}]},
        talk("b") | {"profiles": [person("b") | {"area": " , "}, person("b")]},
        talk("c") | {"profiles": [person("c"), person("c") | {"interests": [""]}]},
        talk("blank", ["well", " \n"]),
        talk("late"),
        crowd,
    ]
    result = run({"max_train_dialogues": 7}, train=train, dev=[talk("dev")], test=[talk("test")])
    expected = ["not_dyadic"] * 2 + ["no_gender", "no_area", "no_interests", "empty_turn"]
    expected += ["over_limit"] * 2
    assert reasons(result) == {("train.jsonl", n): why for n, why in enumerate(expected, 2)}
    assert [len(result[split]) for split in SPLITS] == [1, 1, 1, 0]
    for split in SPLITS:
        assert pq.read_schema(tmp_path / "out" / f"{split}.parquet") == DIALOGUES


@pytest.mark.parametrize("greeting", [None, ["hi", "hello", "bye"]])
def test_copies_land_together_and_strangers_apart(run, greeting):
    originals = [talk(f"topic {n}", greeting) for n in range(300)]
    changes = (dict, dict, swapped, extended, shortened)
    result = run(train=[change(record) for change in changes for record in originals])
    homes = {((d.line - 1) % 300, split) for split in SPLITS for d in result[split]}
    assert len(homes) == 300
    sizes = Counter(split for _, split in homes)
    assert 35 < sizes["dev"] < 85
    assert 35 < sizes["test"] < 85


def test_a_conversation_of_a_later_official_split_is_dropped(run):
    dev, test, biased = talk("dev"), talk("test"), talk("biased")
    story = ["hi", "hello", "my goat has eaten the whole of my tax return"]
    greeting = talk("greeting", story)
    train = [swapped(test), extended(test), shortened(dev), biased, talk("recast", story)]
    train += [talk("strangers", ["hi", "hello", "lovely weather"]), shortened(talk("few", story))]
    result = run(
        train=train, dev=[dev, swapped(test)], test=[test, greeting], test_biased=[biased, test]
    )
    assert reasons(result) == {
        ("dev.jsonl", 2): "in_test_biased",
        ("train.jsonl", 1): "in_test_biased",
        ("train.jsonl", 2): "in_test_biased",
        ("train.jsonl", 3): "in_dev",
        ("train.jsonl", 4): "in_test_biased",
        ("train.jsonl", 5): "in_test",
    }
    assert [len(result[split]) for split in SPLITS] == [2, 1, 2, 2]


def test_ids_and_splits_survive_other_records(run):
    def places(result):
        return {d.turns[0].text: (d.id, split) for split in SPLITS for d in result[split]}

    records = [talk(n) | {"id": n % 7} for n in range(80)]
    few, all_ = places(run(train=records[40:])), places(run(train=records[::-1]))
    assert few.items() < all_.items()


def test_an_error_leaves_earlier_output_alone(run, tmp_path):
    records = [talk(n) for n in range(40)]
    before = run(train=records)
    with pytest.raises(InputError, match=r"train\.jsonl, line 41"):
        run(train=[*records, {"turns": []}])
    with pytest.raises(InputError, match=r"dev split is empty.*dev_share"):
        run({"dev_share": 0}, train=records)
    with pytest.raises(InputError, match=r"train split is empty.*40 dropped as no_sentences"):
        run({"required": ("sentences",)}, train=records)
    with pytest.raises(InputError, match="test_biased split is empty"):
        run(train=records, test_biased=[talk("alone", ["anyone"])])
    with pytest.raises(InputError, match="valid"):
        run(train=records, valid=records)
    assert load(tmp_path / "out") == before
    assert len(list((tmp_path / "out").iterdir())) == 6


@pytest.mark.parametrize(
    "wrong",
    [
        {"required": ("age",)},
        {"max_train_dialogues": 0},
        {"dev_share": -0.1},
        {"test_share": float("nan")},
        {"dev_share": 0.5, "test_share": 0.5},
    ],
)
def test_a_bad_setting_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        FilterSettings(**{"required": ()} | wrong)


def test_many_blocks_on_several_cores_equal_a_plain_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 50_000)
    corpus = tmp_path / "corpus.jsonl"
    ingest.write_corpus(corpus, 3000)
    corpus.write_bytes(corpus.read_bytes() * 2)
    ingest.ours(corpus, tmp_path / "ours")
    ingest.peer(corpus, tmp_path / "peer")
    ingest.check_agreement(tmp_path / "ours", tmp_path / "peer")

    limited = FilterSettings((), max_train_dialogues=1234)
    filter_corpus({"train": corpus}, limited, tmp_path / "limited")
    dropped = load(tmp_path / "limited")["dropped"]
    assert [r["line"] for r in dropped if r["reason"] == "over_limit"] == list(range(1235, 6001))

    corpus.write_bytes(corpus.read_bytes() + b"{oops")
    with pytest.raises(InputError, match="line 6001"):
        ingest.ours(corpus, tmp_path / "ours")


def test_convai2_counts(real_data, tmp_path):
    files = {
        split: real_data / "personachat" / f"{name}_both_original_no_cands.txt"
        for split, name in (("train", "train"), ("test", "valid"))
    }
    filter_corpus(files, FilterSettings(("sentences",)), tmp_path)
    result = load(tmp_path)
    assert len(result["test"]) == 1000
    assert sum(turn.is_gold for d in result["test"] for turn in d.turns) == 7801
    learnt = result["train"] + result["dev"]
    assert (len(learnt), sum(turn.is_gold for d in learnt for turn in d.turns)) == (1355, 9999)


def test_ecdt_counts(real_data, tmp_path):
    folder = real_data / "personaldialog"
    files = {
        "train": folder / "ecdt" / "dialogues_train.json",
        "dev": folder / "hub" / "test_random.jsonl.gz",
        "test": folder / "ecdt" / "test_data_random.json",
        "test_biased": folder / "ecdt" / "test_data_biased.json",
    }

    def kept(*required):
        filter_corpus(files, FilterSettings(required), tmp_path)
        return load(tmp_path)["test_biased"]

    assert len(kept()) == 509
    assert len(kept("gender", "area", "interests")) == 217
    raw = [json.loads(line) for line in files["test_biased"].read_bytes().splitlines()]
    records = [raw[dialogue.line - 1] for dialogue in kept("gender", "interests")]
    with_any_place = [
        r for r in records if all(p["loc"] for p in [*r["profile"], r["responder_profile"]])
    ]
    assert len(with_any_place) == 243
