"""One run on a team's chat logs, through the real commands, git and DVC."""

import gzip
import json
import re
import shutil
import zipfile

import pyarrow.parquet as pq
import pytest

from pipeline.demo.files import write_demo
from pipeline.demo.settings import DemoSettings
from pipeline.project.params import read_yaml
from pipeline.project.presets import preset_params
from pipeline.tables import read_dialogues, read_replies
from tests.projects import ENVIRONMENT, Project, stages_run

pytestmark = pytest.mark.slow

WORD, PERSON, NAME = "zorbulitis", "ann-5550100", "Ann Example"
SOURCE = f"logs/{NAME} [1].log"


def chats(folder):
    """The demo's dialogues as a log, and one customer's, whose bot repeats a word of theirs."""
    lines = write_demo(DemoSettings(130, 1, 1, 15), 0, folder, "en")["train"].read_text()
    for number, line in enumerate(lines.splitlines()):
        yield json.loads(line) | {"id": f"chat-{number}", "user_id": f"customer-{number}"}
    for number in range(40):
        turns = [f"My {WORD} is back, for the {number}th time.", f"{WORD} {WORD} {WORD}."] * 4
        yield {
            "id": f"{PERSON}.{number}",
            "user_id": PERSON,
            NAME: "a key that is not read",
            "profiles": [[f"I have had {WORD} since the spring."], ["I am a nurse."]],
            "turns": [{"speaker": at % 2, "text": text} for at, text in enumerate(turns)],
        }


@pytest.fixture(scope="module")
def pushed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    project = Project.create(folder / "project")
    tiny = read_yaml(project / "params.yaml")
    project.repro("label")  # another preset's results, which must stay
    project.run("bipersona", "use", "own", "--systems", "mle")
    scratch = {key: tiny[key] for key in ("classifiers", "generator", "sets", "interview")}
    scratch["classifiers"]["persona"] = None
    project.set(scratch | {key: tiny[key] for key in ("drills", "decoding", "metrics", "compute")})
    project.set({"generator": {"lengths": preset_params("own")["generator"]["lengths"]}})
    (project / "logs").mkdir()
    (project / SOURCE).write_text("".join(json.dumps(chat) + "\n" for chat in chats(folder)))
    project.output = project.run(
        "bipersona", "run", "--data", SOURCE, env=ENVIRONMENT | {"TQDM_MININTERVAL": "0"}
    )
    project.run("bipersona", "rate", "export", "study", "--raters", 1)
    project.run("bipersona", "contexts", "asked.txt")
    project.run("dvc", "remote", "add", "--default", "team", folder / "remote")
    project.run("dvc", "push")
    project.commit()
    return project


def content(path):
    data = path.read_bytes()
    if data.startswith(b"PAR1"):
        return str(pq.read_table(path).to_pylist()).encode()
    if data.startswith(b"PK"):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def holding(folder, *words):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    found = re.compile("|".join(map(re.escape, words)).encode(), re.IGNORECASE).search
    return {path.relative_to(folder).as_posix() for path in files if found(content(path))}


def all_of_git(project):
    objects = project.run("git", "cat-file", "--batch-all-objects", "--batch", errors="replace")
    assert "metrics/own/scores" in objects
    return objects


def test_git_gets_no_text_and_no_id_of_theirs(pushed):
    replies = [own.text for own in read_replies(pushed / "data/own/replies/mle-0/mle.parquet")]
    assert any(WORD in reply for reply in replies)
    assert "models/own/generators/mle-0/tokenizer.json" in holding(pushed.folder, WORD)
    objects = all_of_git(pushed)
    assert not re.findall(f"{WORD}|{PERSON}|{NAME}|chat-[0-9]|customer-[0-9]", objects)
    results = "".join(path.read_text() for path in pushed.folder.glob("metrics/own/**/*.[jm]*"))
    turns = (
        t.text for d in read_dialogues(pushed / "data/own/sets/dialogues.parquet") for t in d.turns
    )
    assert not [text for text in (*replies, *turns) if len(text) > 15 and text in results]
    assert not pushed.run("git", "ls-files", "logs", "study", "asked.txt")
    assert pushed.json("metrics/own/card.json")["funnel"]["train"]["ignored"] == {"key": 40}


def test_a_log_has_the_stage_the_step_the_loss_and_the_time_left(pushed):
    places = re.findall(r"^Stage (\d+) of (\d+): (.*)", pushed.output, re.MULTILINE)
    assert {name for _, _, name in places} == stages_run(pushed.output)
    assert places[-1][0] == places[-1][1] == str(len(read_yaml(pushed / "dvc.lock")["stages"]))
    assert re.search(r"^mle: step \d+ of \d+, loss=[\d.]+, \d+:\d+ left$", pushed.output, re.M)
    assert not re.search("WARNING|\r", pushed.output)


def test_trace_takes_their_ids(pushed):
    theirs = json.loads(pushed.run("bipersona", "trace", "--person", PERSON, "--json"))
    assert [own["own_id"] for own in theirs["dialogues"]] == [f"{PERSON}.{n}" for n in range(40)]
    assert theirs["learnt"] == ["mle-0", "relevance"]
    output = pushed.run("bipersona", "trace", f"{PERSON}.7:1")
    assert output.startswith(f"Reply {theirs['dialogues'][7]['id']}:1")


def test_compare_quotes_replies_where_they_are_at_hand_and_in_markdown_when_asked(pushed, tmp_path):
    project = pushed.copy(tmp_path / "project")
    project.set({"selection": {"length_penalty": 5.0}})
    project.repro("metrics")
    project.commit()

    def compare(*options):
        return project.start("bipersona", "compare", "HEAD~", "HEAD", *options).communicate()[0]

    with_text = json.loads(compare("--json"))
    reply = json.dumps(with_text["replies"][0]["after"], ensure_ascii=False)
    assert reply in compare("--markdown", "--text")
    markdown = compare("--markdown")
    assert "Replies that changed most" in markdown
    assert "after:" not in markdown
    shutil.rmtree(project / ".dvc/cache")
    without = json.loads(compare("--json"))
    assert {own["after"] for own in without["replies"]} == {None}
    old, new = (
        [m for m in c["metrics"] if m["metric"] == "distinct"] for c in (with_text, without)
    )
    assert [m["after"] for m in new] == pytest.approx([m["after"] for m in old], abs=1e-4)
    assert old


def test_forgetting_a_person_leaves_nothing_of_theirs(pushed, tmp_path):
    project = pushed.copy(tmp_path / "project")
    (project / "data/local/train").unlink()  # it leads to the first copy's file
    (project / "data/local/train").symlink_to(source := shutil.move(project / SOURCE, tmp_path))
    project.set({"word2vec": {"epochs": 2}, "drills": {"dialogues": 30}})
    project.repro("drills")  # now the cache has results that no commit names
    shutil.copytree(project / "models/own/responders/mle-0", project / "served")
    (checkpoints := project / ".work/own/finetune@mle-0/0123").mkdir()
    (checkpoints / "examples").write_text(WORD)
    (project / "notes.txt").write_text(f"They wrote: My {WORD} is back, for the 3th time.")
    before = holding(project.folder, WORD, PERSON)

    assert "Nothing was changed" in project.run("bipersona", "forget", "--person", "an", status=1)
    project.run("bipersona", "forget", "--person", PERSON, stdin="n\n", status=1)
    assert holding(project.folder, WORD, PERSON) == before
    output = project.run("bipersona", "forget", "--person", PERSON, "--yes", status=3)
    assert holding(project.folder, WORD, PERSON) == {"notes.txt"}
    assert all(part in output for part in ("notes.txt", source, "dvc gc", "finetune@mle-0"))
    assert "git's history" not in output
    assert not (project / "served").exists()
    (project / "notes.txt").unlink()
    (receipt,) = map(project.json, project.folder.glob("receipts/*.json"))
    assert len(receipt["forgotten"]["dialogues"]) == 40
    assert receipt["retrain"] == ["own: finetune@mle-0", "own: relevance", "own: word2vec"]
    remote = pushed.folder.parent / "remote"
    assert {"".join(name.split("/")[2:]) for name in holding(remote, WORD)} < {
        *receipt["removed"]["objects"]
    }
    assert "stale" in project.run("bipersona", "compare", "HEAD", status=1)
    project.run("dvc", "pull", "--allow-missing")
    assert not holding(project.folder, WORD, PERSON)

    # The source still has them, and a later chat too.
    with open(source, "a") as file:  # noqa: PTH123
        print(json.dumps([*chats(tmp_path)][-1] | {"id": "later"}), file=file)
    ran = stages_run(project.run("bipersona", "run"))
    assert "finetune@mle-0" in ran
    project.commit()
    project.run("dvc", "remote", "add", "new", tmp_path / "remote")
    project.start("dvc", "push", "-r", "new", "--all-commits", "--run-cache").communicate()
    assert len(list(tmp_path.glob("remote/files/md5/*/*"))) > 20
    assert not holding(project.folder, WORD, PERSON) | holding(tmp_path / "remote", WORD, PERSON)
    assert not re.findall(f"{WORD}|{PERSON}|{NAME}", all_of_git(project))
    assert project.json("metrics/own/card.json")["funnel"]["train"]["dropped"] == {"excluded": 41}

    project.run("bipersona", "use", "demo")
    project.run("git", "checkout", "HEAD~2", "--", "params.yaml")
    shutil.rmtree(project / "data/demo")
    assert project.repro("label") <= {"code", "filter"}  # the rest comes from the cache


def test_forgetting_a_test_dialogue_retrains_nothing_and_the_runs_still_compare(pushed, tmp_path):
    project = pushed.copy(tmp_path / "project")
    dialogue = project.json("data/own/sets/members.json")["random"][0].partition(":")[0]
    owners = pq.read_table(project / "data/own/filtered/owners.parquet").to_pylist()
    (own_id,) = (row["own_id"] for row in owners if row["id"] == dialogue)
    (project / "asked.txt").unlink()
    assert "To train again" not in project.run("bipersona", "forget", own_id, "--yes")
    assert not (project / "study/key.json").exists()

    lines = (project / SOURCE).read_text().splitlines(keepends=True)
    # The source loses it too. A blank line keeps the others' numbers, which the tables have.
    (project / SOURCE).write_text("".join("\n" if f'"{own_id}"' in own else own for own in lines))
    (project / "data/local/train").unlink()
    (project / "data/local/train").symlink_to(project / SOURCE)
    ran = {name.partition("@")[0] for name in project.repro("metrics")}
    assert "candidates" in ran
    assert not ran & {"word2vec", "relevance", "finetune"}
    assert "the replies that both test sets have" in project.run("bipersona", "compare", "HEAD")
