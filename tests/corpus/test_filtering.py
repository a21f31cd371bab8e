import json
import re
from collections import Counter

import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from xxhash import xxh3_64_hexdigest

from benchmarks import ingest
from pipeline.corpus import blocks
from pipeline.corpus.exclusions import read_exclusions
from pipeline.corpus.filtering import filter_corpus
from pipeline.corpus.funnel import describe_funnels
from pipeline.corpus.ids import person_key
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
    def run(settings=None, excluded="", **corpus):
        files = {name: tmp_path / f"{name}.jsonl" for name in corpus}
        for name, records in corpus.items():
            files[name].write_text("".join(json.dumps(record) + "\n" for record in records))
        defaults = {
            "required": ("interests", "area", "gender"),
            "dev_share": 0.2,
            "test_share": 0.2,
        }
        (tmp_path / "list").write_bytes(excluded.encode())
        exclusions = read_exclusions(tmp_path / "list", "demo", ["demo", "other"])
        settings = FilterSettings(**defaults | (settings or {}))
        filter_corpus(files, settings, tmp_path / "out", exclusions)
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
        run(train=[*records, {"turns": 7}])
    with pytest.raises(InputError, match=r"dev split is empty.*dev_share"):
        run({"dev_share": 0}, train=records)
    with pytest.raises(InputError, match=r"train split is empty.*40 dropped as no_sentences"):
        run({"required": ("sentences",)}, train=records)
    with pytest.raises(InputError, match="test_biased split is empty"):
        run(train=records, test_biased=[talk("alone", ["anyone"])])
    with pytest.raises(InputError, match="valid"):
        run(train=records, valid=records)
    assert load(tmp_path / "out") == before
    assert len(list((tmp_path / "out").iterdir())) == 7


@pytest.mark.parametrize(
    "wrong",
    [
        {"required": ("age",)},
        {"profiles": "two"},
        {"columns": {"txt": "Message"}},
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


@pytest.mark.parametrize(
    ("profiles", "required", "expected"),
    [
        ("both", (), {3: "no_profile", 4: "no_profile"}),
        ("one", (), {4: "no_profile"}),
        ("one", ("gender", "area"), {2: "no_area", 4: "no_gender"}),
        ("both", ("gender",), {2: "no_gender", 3: "no_gender", 4: "no_gender"}),
        ("none", ("gender",), {}),
    ],
)
def test_profiles_on_both_sides_one_or_none(run, profiles, required, expected):
    pairs = [[{"gender": "m"}, {"area": "Fen"}], [{}, person("b")], [{}, {}]]
    train = [talk(0), *(talk(n) | {"profiles": pair} for n, pair in enumerate(pairs, 1))]
    rule = {"profiles": profiles, "required": required}
    result = run(rule, train=train, dev=[talk("dev")], test=[talk("test")])
    assert {line: why for (_, line), why in reasons(result).items()} == expected


def test_skipped_records_enter_the_ledger(run):
    train = [{"turns": 7}, *map(talk, range(40)), "text", "text"]
    with pytest.raises(InputError, match=r"train\.jsonl, line 1: .*skip_broken"):
        run(train=train)
    result = run({"skip_broken": True}, train=train)
    assert reasons(result) == {("train.jsonl", line): "broken" for line in (1, 42, 43)}


@pytest.mark.parametrize("official", [False, True])
@pytest.mark.parametrize("split", ["train", "test"])
def test_an_exclusion_changes_only_its_own_split(run, tmp_path, official, split):
    corpus = {"train": [talk(n) for n in range(40)] * 2}
    if official:
        corpus["train"].append(swapped(talk("a")))
        corpus["test"] = [talk("a"), talk("b"), talk("a")]

    def stored():
        return {name: (tmp_path / "out" / f"{name}.parquet").read_bytes() for name in SPLITS}

    id_ = run(**corpus)[split][0].id
    before = stored()
    result = run(excluded=id_, **corpus)
    assert [r["id"] for r in result["dropped"] if r["reason"] == "excluded"] == [id_, f"{id_}~2"]
    assert [name for name in SPLITS if stored()[name] != before[name]] == [split]


def test_excluding_the_link_between_two_windows_moves_neither(run, tmp_path):
    def window(topic, start):
        return talk(topic, [f"line {n} of a talk about {topic}" for n in range(start, start + 4)])

    train = [window(topic, start) for topic in range(40) for start in (0, 2, 4)]
    before = run(train=train)
    stored = {name: (tmp_path / "out" / f"{name}.parquet").read_bytes() for name in SPLITS[:2]}
    after = run(excluded="\n".join(d.id for d in before["test"][1::3]), train=train)
    assert after["test"] == [d for d in before["test"] if d.line % 3 != 2]
    assert stored == {name: (tmp_path / "out" / f"{name}.parquet").read_bytes() for name in stored}


@pytest.mark.parametrize("texts", [["a", "b"] * 15_000, ["word " * 300_000, "quite"]])
def test_a_record_within_the_limit_is_kept_whole(run, texts):
    result = run(train=[talk(0), talk("long", texts), talk(1)], dev=[talk(2)], test=[talk(3)])
    assert [len(dialogue.turns) for dialogue in result["train"]] == [3, len(texts), 3]
    assert [turn.text for turn in result["train"][1].turns] == list(map(str.strip, texts))


def test_a_files_own_sections_are_its_splits_and_the_rest_is_counted(tmp_path):
    sections = {
        "train": [*map(talk, range(5)), swapped(talk("a"))],
        "valid": [talk("c")],
        "test": [talk("a"), talk("b")],
        "version": 3,
    }
    (tmp_path / "all.json").write_text(json.dumps(sections))
    funnels = filter_corpus({"train": tmp_path / "all.json"}, FilterSettings(), tmp_path / "out")
    lines = {
        name: [d.line for d in read_dialogues(tmp_path / f"out/{name}.parquet")] for name in SPLITS
    }
    assert lines == {"train": [1, 2, 3, 4, 5], "dev": [7], "test": [8, 9], "test_biased": []}
    stored = json.loads((tmp_path / "out" / "funnel.json").read_bytes())
    assert stored["train"]["ignored"] == {"key version": 1}
    assert list(describe_funnels(funnels))[:4] == [
        "train: read 6 records of all.json (bipersona)",
        "  kept: train 5",
        "  dropped: in_test 1",
        "  ignored: key version 1",
    ]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff# takedowns\r\n\r\n  ID  # asked by mail",
        'Takedowns 2026;\r\nDialogue ID;Reason\r\n"ID";"asked, by mail"\r\n;\r\n',
        "demo\tID~2\nother 0123456789abcdef\n",
        "other,ID:1\nID\n",
        "preset,id\nnever-run,0123456789abcdef\ndemo,ID\n",
        "case,id\nC-7,ID\n",
    ],
)
def test_exclusion_lists_as_people_save_them(run, saved):
    train = [talk(n) | {"id": f"Club-{n}"} for n in range(40)]
    id_ = run(train=train)["train"][0].id
    text = re.sub("(?<!Dialogue )ID", id_.upper(), saved)
    assert [row["id"] for row in run(excluded=text, train=train)["dropped"]] == [id_]


def test_an_exclusion_of_release_0_2_shows_the_users_id_and_still_matches(run):
    train = [talk(n) | {"id": f"Club-{n}"} for n in range(40)]
    shown = f"Club-7-{xxh3_64_hexdigest(json.dumps(train[7]).encode())[:8]}"
    assert [row["line"] for row in run(excluded=shown, train=train)["dropped"]] == [8]


def test_the_users_ids_are_kept_apart_unless_they_are_forgotten(run, tmp_path):
    def owners():
        return pq.read_table(tmp_path / "out/owners.parquet").to_pylist()

    train = [talk(n) | {"id": f"Ann: {n}", "user_id": n // 2} for n in range(40)]
    run(train=[talk("nameless"), *train])
    first, *_, last = before = owners()
    assert [(row["own_id"], row["person"]) for row in before[2:4]] == [
        ("Ann: 2", "1"),
        ("Ann: 3", "1"),
    ]
    keys = [last["id"], person_key(first["person"]), "0123456789abcdef", person_key("gone")]
    result = run(excluded="".join(f"forgotten {key}\n" for key in keys), train=train)
    assert reasons(result) == {("train.jsonl", line): "excluded" for line in (1, 2, 40)}
    assert owners() == before[2:-1]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("\n0123456789abcdef", "line 2: no record .* 0123456789abcdef.*another preset"),
        ("demo 0123456789abcdef", "line 1: no record"),
        ("case,id\nC-7,0123456789abcdef", "line 2: no record"),
        ("maria 0123456789abcdef", "line 1: no record"),
        ("id\n1.23457E+15", "line 2: .*Excel"),
        ("0123456789abcde", "line 1: .*holds no id"),
        ("a\0b\0", "line 1: .*UTF-16"),
    ],
)
def test_an_exclusion_that_removes_nothing_is_an_error(run, saved, message):
    with pytest.raises(InputError, match=message):
        run(excluded=saved, train=[talk(n) for n in range(40)])


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["train", "train", "dev", "test"]),
            st.integers(0, 5),
            st.sampled_from([dict, swapped, extended, shortened, lambda _: {"turns": None}]),
        ),
        max_size=30,
    ),
    st.sampled_from([(), ("test",), ("dev", "test")]),
    st.integers(50, 3000),
)
def test_no_conversation_stands_in_two_splits_whatever_the_block_size(
    run, monkeypatch, copies, official, block_bytes
):
    corpus = {name: [talk(name)] for name in official}
    corpus["train"] = [talk(f"filler {n}") for n in range(30)]
    for name, topic, change in copies:
        corpus[name if name in official else "train"].append(change(talk(topic)))
    result = run({"skip_broken": True}, **corpus)
    assert {name: file["read"] for name, file in result["funnel"].items()} == {
        name: len(records) for name, records in corpus.items()
    }
    homes = {(d.turns[0].text, split) for split in SPLITS for d in result[split]}
    assert len(homes) == len(dict(homes))
    with monkeypatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", block_bytes)
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        assert run({"skip_broken": True}, **corpus) == result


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
        profiles = "both" if required else "none"
        filter_corpus(files, FilterSettings(required, profiles=profiles), tmp_path)
        return load(tmp_path)["test_biased"]

    assert len(kept()) == 509
    assert len(kept("gender", "area", "interests")) == 217
    raw = [json.loads(line) for line in files["test_biased"].read_bytes().splitlines()]
    records = [raw[dialogue.line - 1] for dialogue in kept("gender", "interests")]
    with_any_place = [
        r for r in records if all(p["loc"] for p in [*r["profile"], r["responder_profile"]])
    ]
    assert len(with_any_place) == 243


def test_blocks_without_records_change_nothing(run, tmp_path, monkeypatch):
    expected = run(train=[talk(n) for n in range(20)])
    corpus = tmp_path / "train.jsonl"
    corpus.write_bytes(corpus.read_bytes() + b"\n" * 3000)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 1000)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    filter_corpus({"train": corpus}, FilterSettings(dev_share=0.2, test_share=0.2), tmp_path / "b")
    assert load(tmp_path / "b") == expected
