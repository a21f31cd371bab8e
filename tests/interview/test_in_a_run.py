"""The interview and bots from elsewhere, through the real commands and DVC."""

import json

import pytest

from pipeline.errors import InputError
from pipeline.evaluation.keyed_replies import read_keyed_replies
from pipeline.sets import ANSWERED, read_sets, union
from tests.chat_models import write_chat_model
from tests.mock_bot import mock_bot
from tests.projects import ENVIRONMENT, stages_run

METRICS = ["truthful", "false", "dodged", "open", "after_user", "leading", "about_user"]


def test_each_unforced_system_is_interviewed(finished):
    summary, details = (finished.json(f"metrics/demo/{n}.json") for n in ("summary", "details"))
    assert [name for name in summary if "interview" in summary[name]] == [
        "bipersona",
        "bpdg",
        "mle_ul_cn",
    ]
    assert list(summary["bpdg"]["interview"]) == METRICS
    assert list(details["systems"]["bpdg"]["interview"]["intervals"]) == METRICS
    assert details["interview"]["coverage"]["interview"]["cases_from_them"] == 2


@pytest.mark.slow
def test_a_file_an_endpoint_and_a_prompted_model_are_systems(project):
    project.set(
        {"interview": {"cases": 12, "dev_cases": 2}, "run": {"systems": ["bpdg"], "variants": []}}
    )
    project.repro("sets")
    project.run("bipersona", "contexts", "contexts.jsonl")
    contexts = list(map(json.loads, (project / "contexts.jsonl").read_text().splitlines()))
    gold = {e.id: e.reply.text for e in union(read_sets(project / "data/demo/sets", ANSWERED))}
    assert [list(own) for own in contexts] == [["id", "robot", "user", "messages"]] * len(gold)
    lines = [json.dumps(own | {"reply": gold[own["id"]]}) + "\n" for own in contexts]
    (project / "data/local/oracle.jsonl").write_text("".join(lines[1:]))
    write_chat_model(project / "chat", "llama")

    with mock_bot(lambda _: "Yes.") as bot:
        rows = {
            "oracle": {"model": {"kind": "file", "path": "oracle.jsonl"}},
            "served": {"model": {"kind": "endpoint", "url": bot.url, "name": "m"}},
            "prompted": {"model": {"backbone": {"name": "chat"}}},
        }
        project.set({"systems": rows, "run": {"systems": [*rows, "bpdg"]}})
        command, env = (
            ("bipersona", "run", "--jobs", 2),
            ENVIRONMENT | {"OPENAI_API_KEY": "sk-hush"},
        )
        assert "oracle.jsonl has no reply to 1 of" in project.run(*command, status=1, env=env)
        project.append("data/local/oracle.jsonl", lines[0])
        ran = stages_run(project.run(*command, env=env))
    assert "finetune@bpdg-0" not in ran
    assert {json.dumps(own["messages"]) for own in bot.requests} == {
        json.dumps(own["messages"]) for own in contexts
    }
    project.run("grep", "-r", "sk-hush", ".", status=1)

    summary = project.json("metrics/demo/summary.json")
    assert [summary["oracle"][name]["truthful"] for name in ("interview", "interview_dev")] == [
        1,
        1,
    ]
    assert (summary["oracle"]["random"]["f1"], summary["served"]["interview"]["false"]) == (1, 0.25)
    assert [name for name in rows if "ppl" in summary[name]["random"]] == ["prompted"]
    assert "served" in (project / "metrics/demo/report.md").read_text()

    compared = project.run("bipersona", "compare", "--systems", "oracle,served", "--json", status=3)
    verdicts = {(m["set"], m["metric"]): m["verdict"] for m in json.loads(compared)["metrics"]}
    assert [verdicts["interview", name] for name in METRICS] == ["worse"] * 2 + ["changed"] + [
        "worse"
    ] * 4

    question = project.json("data/demo/sets/members.json")["interview"][0]
    traced = json.loads(project.run("bipersona", "trace", question, "--json"))
    answers = {own["system"]: own for own in traced["question"]["answers"]}
    assert (answers["oracle"]["verdict"], answers["served"]["reply"]) == ("truthful", "Yes.")
    assert "truthful (gives the right answer)" in project.run("bipersona", "trace", question)
    drill = project.run("python", "-c", FIRST_ID, "data/demo/drills.parquet").strip()
    assert "A drill, made around dialogue" in project.run("bipersona", "trace", drill)
    trained = project.run("python", "-c", FIRST_ID, "data/demo/labelled/train.parquet").strip()
    uses = json.loads(project.run("bipersona", "trace", trained, "--json"))["models"]
    assert [own["use"] for own in uses[:4]] == ["unused"] * 3 + ["trained"]


FIRST_ID = "import sys, pyarrow.parquet as pq; print(pq.read_table(sys.argv[1])['id'][0])"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"id": "a:1", "reply": "Hi, you"}\r\n\r\n{"id": "b:2", "response": null}'),
        ("a.json", '\ufeff{"a:1": "Hi, you", "b:2": ""}'),
        (
            "a.json",
            '[{"ID": "b:2", "reply": ""}, {"id": "a:1", "output": "<think>x</think>Hi, you"}]',
        ),
        ("a.csv", "Replies\n\nId;Reply\na:1;Hi, you\n\nb:2\n"),
        ("a.csv", 'reply,id\n"Hi, you",a:1\n,b:2\n"Hi, you",a:1\n'),
    ],
)
def test_replies_are_read_by_id_in_any_usual_form(tmp_path, name, text):
    (tmp_path / name).write_text(text, "utf-8", newline="")
    replies = read_keyed_replies(tmp_path / name)
    assert {reply.exchange: reply.text for reply in replies} == {"a:1": "Hi, you", "b:2": ""}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"reply": "a"}\n{"reply": "b"}', "line 1: each reply needs its context's id"),
        ('{"id": "a", "reply": "a"}\n{"id": "a", "reply": "b"}', "line 2: a has two different"),
        ('{"id": "a", "reply": "a"}\n{"id": ', "line 2"),
        ('{"id": "a", "messages": [{"role": "assistant", "content": "Hi"}]}', "under `reply`"),
        ("id,reply\na:1,Hi, you", "line 2: more cells"),
        ("Hi\nHello", "has no replies"),
    ],
)
def test_a_bad_file_of_replies_gets_a_message(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_keyed_replies(tmp_path / "a.txt")
