import json
import shutil
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from pipeline.audit.lookup import find_row
from pipeline.classifiers.sampled import write_sampled
from pipeline.cli.tracing import trace
from pipeline.corpus.filtering import OWNERS
from pipeline.errors import InputError
from pipeline.records import Evidence
from pipeline.sets import read_sets
from pipeline.tables import DIALOGUES, read_dialogues, write_records
from tests.audit.small_run import (
    DATA,
    GENERATORS,
    edit_params,
    edit_replies,
    enter_copy,
    invoke,
    write_json,
)

TRAIN = DATA / "labelled/train.parquet"


@pytest.fixture(autouse=True)
def project(tmp_path_factory, monkeypatch):
    enter_copy(tmp_path_factory, monkeypatch)


@pytest.fixture
def reply(project):
    return read_sets(DATA / "sets", ["biased"])["biased"][0]


@pytest.fixture
def no_classifiers(project):
    for name in ("persona", "relevance"):
        (DATA / f"provenance/{name}.json").write_text("null")


def traced(*arguments):
    return json.loads(invoke(trace, *arguments, "--json").stdout)


def uses(id_):
    return {model["model"]: model["use"] for model in traced(id_)["models"]}


def test_a_reply_leads_back_to_its_line_and_its_label(reply):
    found, source = traced(reply.id), DATA / "raw/corpus/test/test.jsonl"
    assert found["sha256"] == [sha256(source.read_bytes()).hexdigest()]
    assert reply.reply.text in source.read_text().splitlines()[found["line"] - 1]
    assert (found["split"], found["sets"]["biased"]) == ("test", [reply.turn])
    assert found["turns"][-1]["presence"] == reply.reply.presence != "none"
    assert {model["use"] for model in found["models"]} == {"unused"}
    assert reply.reply.evidence[0] in invoke(trace, reply.id).stdout


def test_a_reply_leads_on_to_each_systems_choice(reply):
    reranked, plain = traced(reply.id)["choices"]
    ranking = [(c["text"], c["score"]) for c in reranked["candidates"]]
    assert ranking == [(reply.reply.text, -1.75), ("Hm", -2.0), ("Well well", -3.0)]
    assert reranked["why"] == (
        "It leads by 0.250. Relevance decides: without it, candidate 3 would win."
    )
    assert reranked["presence_weights"] == {"user": 0.2, "robot": 0.7, "none": 0.1}
    assert set(reranked["measured"]) == {"mention", "entailment", "contradiction"}
    assert "The length penalty decides: by log_prob alone, candidate 2" in plain["why"]
    assert "score = (log_prob + relevance) / length^1" in invoke(trace, reply.id).stdout
    assert not reranked["stale"]
    edit_replies(DATA / "replies/bpdg-0/bpdg.parquet", lambda own: replace(own, text="Hm"))
    assert traced(reply.id)["choices"][0]["stale"]


def test_a_verdict_comes_with_the_turn_or_fact_behind_it(reply):
    accused = {"contradiction": 0.9999, "contradicts": Evidence("turn", 1, "I never swim")}
    edit_replies(DATA / "measured/bpdg-0/bpdg.parquet", lambda own: replace(own, **accused))
    assert 'contradicted (1.000), by turn 1 "I never swim"' in invoke(trace, reply.id).stdout
    assert traced(reply.id)["choices"][0]["judged"]["evidence"]["index"] == 1


def test_a_judge_that_learnt_from_the_corpus_is_listed(no_classifiers):
    first, second, *_ = read_dialogues(TRAIN)
    edit_params(lambda params: params["sources"]["files"].update(judge_turns_train={"path": "a"}))
    sampled = {"format": 1, "replies": {"train": [f"{first.id}:2"], "dev": []}}
    write_json(Path("models/demo/judge/sampled.json"), sampled)
    assert (uses(first.id)["judge"], uses(second.id)["judge"]) == ("trained", "not_sampled")


def test_a_dropped_record_has_its_reason():
    row = pq.read_table(DATA / "filtered/dropped.parquet").to_pylist()[-1]
    found = traced(row["id"])
    assert (found["dropped"], found["split"], found["line"]) == (row["reason"], None, 60)
    assert len(found["sha256"]) == 1
    assert "Dropped: over_limit (it lies beyond" in invoke(trace, row["id"]).stdout


def test_generators_train_on_train_and_validate_on_dev(no_classifiers):
    for split, use in (("train", "trained"), ("dev", "validated")):
        dialogue = next(read_dialogues(DATA / f"labelled/{split}.parquet"))
        assert uses(dialogue.id) == dict.fromkeys(GENERATORS, use)


def test_a_model_older_than_its_data_is_stale_and_never_cleared():
    dropped = pq.read_table(DATA / "filtered/dropped.parquet")["id"][0].as_py()
    write_records(TRAIN, DIALOGUES, list(read_dialogues(TRAIN))[1:])
    stale = dict.fromkeys([*GENERATORS, "persona"], "stale")
    assert uses(dropped) == stale | {"relevance": "unused"}
    assert f"{TRAIN} changed after its training" in invoke(trace, dropped).stdout


def test_classifiers_learnt_from_just_the_replies_that_they_stored():
    first, dev = (next(read_dialogues(TRAIN.with_stem(split))).id for split in ("train", "dev"))
    persona, relevance = (Path("models/demo", n, "sampled.json") for n in ("persona", "relevance"))
    assert set(uses(first)) == set(GENERATORS)
    assert traced(first)["missing"] == [persona.as_posix(), relevance.as_posix()]
    for path in (persona, relevance):
        path.parent.mkdir(parents=True)
    write_sampled(persona, {"train": [f"{first}:3", f"{first}:1", f"{first}0:2"], "dev": []})
    write_sampled(relevance, {"train": [], "dev": [f"{dev}:2"]})

    def classifiers(id_):
        return [(own["use"], own["turns"]) for own in traced(id_)["models"][len(GENERATORS) :]]

    undrawn = ("not_sampled", [])
    assert classifiers(first) == [("trained", [1, 3]), undrawn]
    assert classifiers(f"{first}:1") == [("trained", [1]), undrawn]
    assert classifiers(f"{first}:2") == [undrawn, undrawn]
    assert classifiers(dev) == [undrawn, ("validated", [2])]
    write_json(persona, {"format": 2})
    with pytest.raises(InputError, match=r"sampled\.json: a sample of format 2"):
        traced(first)


def test_a_word_has_its_pairs_and_its_models():
    neighbours, edited = traced("--word", "Dog")["sets"]
    assert (neighbours["negative_of"], neighbours["trained"]) == (["cat"], [])
    assert [(p["negative"], p["kept"], p["similarity"]) for p in edited["pairs"]] == [
        ("cat", True, 0.9),
        ("puppy", False, 0.8),
        ("wolf", True, None),
    ]
    assert edited["trained"] == ["mle_ul_cn-0"]
    assert "removed  puppy: a narrower term" in invoke(trace, "--word", "dog").stdout
    assert "it is a function word" in invoke(trace, "--word", "the").stdout
    shutil.copyfile(DATA / "negatives/word2vec.tsv", DATA / "negatives/conceptnet.tsv")
    edited = traced("--word", "dog")["sets"][1]
    assert (edited["trained"], edited["stale"]) == ([], ["mle_ul_cn-0"])


def test_corpus_text_cannot_drive_the_terminal(no_classifiers):
    first = next(read_dialogues(TRAIN))
    turn = replace(first.turns[0], text="\x1b[2J\x9b猫\nModels", evidence=("\x1b[1m",))
    write_records(TRAIN, DIALOGUES, [replace(first, turns=(turn, *first.turns[1:]))])
    text = invoke(trace, first.id).stdout
    assert r'"\u001b[2J\x9b猫\nModels"' in text
    assert "\x1b" not in text


def test_absent_files_say_what_to_run(reply):
    shutil.rmtree(DATA / "scored")
    assert "`dvc pull` fetches them" in invoke(trace, reply.id).stdout
    assert f"{DATA}/scored/bpdg-0/unforced.parquet" in traced(reply.id)["missing"]
    shutil.rmtree(DATA)
    for arguments in ([reply.id], ["--word", "dog"]):
        with pytest.raises(InputError, match="is missing; `dvc pull`"):
            invoke(trace, *arguments)


def test_wrong_ids_are_named(reply):
    for id_, message in (
        (reply.dialogue.id[:-1], "no record in .* has the id"),
        (f"{reply.dialogue.id}:99", "no turn 99"),
        ("a:b", "neither a dialogue's id nor a reply's"),
    ):
        with pytest.raises(InputError, match=message):
            invoke(trace, id_)
    assert invoke(trace).exit_code == invoke(trace, "a", "--word", "b").exit_code == 2


def test_the_users_own_ids_lead_to_their_dialogues(no_classifiers):
    first, second, *_ = read_dialogues(TRAIN)
    dropped = pq.read_table(DATA / "filtered/dropped.parquet")["id"][0].as_py()
    owners = [
        {"id": first.id, "own_id": "mail: 1", "conversation": "both", "person": "Ann"},
        {"id": second.id, "own_id": "", "conversation": "both", "person": "Bo"},
        {"id": dropped, "own_id": "", "conversation": "", "person": "Ann"},
    ]
    write_records(DATA / "filtered/owners.parquet", OWNERS, owners)
    assert traced("mail: 1") == traced(first.id)
    assert traced("mail: 1:2") == traced(f"{first.id}:2")
    theirs = traced("--person", "Ann")
    assert [(own["id"], own["split"]) for own in theirs["dialogues"]] == [
        (first.id, "train"),
        (dropped, None),
    ]
    assert theirs["learnt"] == list(GENERATORS)
    assert f'{first.id} ("mail: 1"): train.jsonl, line' in invoke(trace, "--person", "Ann").stdout
    for arguments, message in ((["both"], second.id), (["--person", "An"], "no record")):
        with pytest.raises(InputError, match=message):
            invoke(trace, *arguments)


def test_a_row_is_found_in_any_row_group():
    table, path = pq.read_table(TRAIN), Path("grouped.parquet")
    pq.write_table(table, path, row_group_size=7)
    assert [find_row(path, "id", id_) for id_ in table["id"].to_pylist()] == table.to_pylist()
    pq.write_table(table.replace_schema_metadata(), path)
    with pytest.raises(InputError, match="a table of format 0"):
        find_row(path, "id", "a")
