"""The commands and the Python interface, on a finished run."""

import json
import shutil

import pytest
from pytest import approx

from pipeline.errors import InputError
from pipeline.responder import Responder
from pipeline.sets import ANSWERED, read_sets, union
from pipeline.tables import read_dialogues, read_replies

USER = {"gender": "Female", "area": "Ontario, Toronto", "interests": "chess; poker"}
ROBOT = ["I bake bread.", "I live in Leeds."]


@pytest.fixture(scope="module")
def bpdg(finished):
    return Responder.load(finished / "models/demo/responders/bpdg-0")


@pytest.mark.parametrize("system", ["bipersona", "bpdg", "mle_ul_cn"])
def test_a_responder_replies_as_the_pipeline_did(finished, system, tmp_path):
    folder = shutil.copytree(finished / f"models/demo/responders/{system}-0", tmp_path / "alone")
    responder = Responder.load(str(folder))
    replies = read_replies(finished / f"data/demo/replies/{system}-0/{system}.parquet")
    exchanges, checked = union(read_sets(finished / "data/demo/sets", ANSWERED)), 0
    for exchange, reply in zip(exchanges, replies, strict=True):
        speakers = [turn.speaker for turn in exchange.dialogue.turns[: exchange.turn + 1]]
        if all(map(int.__ne__, speakers, speakers[1:])):  # a list of strings alternates
            history = [turn.text for turn in exchange.history]
            asked = {"user": exchange.user, "robot": exchange.robot, "history": history}
            assert responder.reply(**asked) == reply.text
            log_probs = responder.log_probs(**asked, replies=["No.", exchange.reply.text])
            assert log_probs[1] == approx(reply.gold_log_prob, abs=1e-3)
            checked += 1
    assert checked > 20
    assert {path.suffix for path in folder.rglob("*.*")} == {".json", ".safetensors"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"history": []}, "at least the user's turn"),
        ({"history": "Hello"}, "history must be a list of strings"),
        ({"user": {"city": "Leeds"}}, "user: .*city"),
        ({"force": "both"}, "force must be one of"),
    ],
)
def test_a_responder_names_a_bad_argument(bpdg, changes, message):
    with pytest.raises(InputError, match=message):
        bpdg.reply(**{"user": USER, "robot": ROBOT, "history": ["Hello."]} | changes)


def test_a_history_beyond_the_window_loses_its_oldest_turns(bpdg):
    history = ["Where do you live?", "I live in Leeds."] * 300 + ["Hello."]
    first, second = (
        bpdg.log_probs(user=USER, robot=ROBOT, history=[opener, *history[1:]], replies=["Hi."])
        for opener in ("Where do you live?", "Where live you do?")
    )
    assert first == second


def test_chat(finished, bpdg):
    profiles = ["--user", json.dumps(USER), "--robot", ROBOT[0], "--robot", ROBOT[1]]
    command = ["bipersona", "chat", "models/demo/responders/bpdg-0", *profiles]
    lines = finished.run(*command, "--force", "user", "--candidates", stdin="Hello.\n").splitlines()
    assert next(line for line in lines if "log-prob" in line).endswith(
        "alpha 1.00 beta 0.00 gamma 0.00"
    )
    assert lines[-1] == bpdg.reply(user=USER, robot=ROBOT, history=["Hello."], force="user")
    assert "responders" in finished.run(
        "bipersona", "chat", "models/demo/generators/bpdg-0", status=1
    )


@pytest.mark.parametrize("name", ["model.safetensors", "relevance/tokenizer.json"])
def test_a_damaged_model_gives_one_error_that_names_the_file(finished, name, tmp_path):
    folder = tmp_path / "model"
    shutil.copytree(
        finished / "models/demo/responders/bpdg-0", folder, copy_function=shutil.copyfile
    )
    half = (data := (folder / name).read_bytes())[: len(data) // 2]
    (folder / name).write_bytes(half.ljust(len(data), b"\0") if "model" in name else half)
    (line,) = finished.run("bipersona", "chat", folder, stdin="Hello.\n", status=1).splitlines()
    assert line.startswith(f"error: {folder / name} is damaged")


def test_chat_and_check_say_what_is_cut(finished, tmp_path):
    robot = ["--robot", "I bake bread. " * 30]
    chat = ["bipersona", "chat", "models/demo/responders/bpdg-0", *robot]
    assert "Note: the robot's profile has" in finished.run(*chat, stdin="Hello.\n")

    corpus = "data/demo/raw/corpus/train/train.jsonl"
    checked = json.loads(finished.run("bipersona", "check", corpus, "--preset", "demo", "--json"))
    stored = finished.json("metrics/demo/card.json")["cut"]
    assert checked["cut"] == {"limits": stored["limits"], **stored["splits"]["train"]}

    records = [json.loads(line) for line in (finished / corpus).read_text().splitlines()]
    records[0]["turns"][0]["text"] = " ".join(f"{number}?" for number in range(35))
    longer = tmp_path / "longer.jsonl"
    longer.write_text("\n".join(map(json.dumps, records)))
    checked = json.loads(finished.run("bipersona", "check", longer, "--preset", "demo", "--json"))
    assert checked["cut"]["turns"]["cut"] == stored["splits"]["train"]["turns"]["cut"] + 1


def test_trace_follows_a_reply_and_a_training_dialogue(finished):
    reply = next(read_replies(finished / "data/demo/replies/bpdg-0/bpdg.parquet"))
    output = " ".join(finished.run("bipersona", "trace", reply.exchange).split())
    assert "test.jsonl" in output
    assert reply.text in output
    dialogue = next(read_dialogues(finished / "data/demo/filtered/train.parquet"))
    assert "mle_ul_cn-0" in finished.run("bipersona", "trace", dialogue.id)
    assert "woman" in finished.run("bipersona", "trace", "--word", "man")


def test_score_gives_the_gold_replies_full_marks(finished, tmp_path):
    corpus = finished / "data/demo/raw/corpus/test/test.jsonl"
    turns = (json.loads(line)["turns"][1:] for line in corpus.read_text().splitlines())
    (tmp_path / "replies.txt").write_text("\n".join(turn["text"] for own in turns for turn in own))
    options = ["--corpus", corpus, "--replies", tmp_path / "replies.txt", "--models", "models/demo"]
    scores = json.loads(finished.run("bipersona", "score", *options, "--json"))
    assert scores["f1"] == 1
    assert {"bleu2", "distinct", "bpacc", "entailed", "contradicted"} < set(scores)


def test_rating_sheets_are_written_for_the_run(finished, tmp_path):
    finished.run("bipersona", "rate", "export", tmp_path / "study", "--raters", 2, "--contexts", 5)
    assert len(list((tmp_path / "study/sheets").glob("*.xlsx"))) == 2
