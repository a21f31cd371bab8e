"""What `forget` must leave alone, and what must not come back."""

import json
import shutil

from tests.projects import ROOT, Project


def log(last_words):
    for number in range(30):
        texts = [f"A photo of my house number {number} arrived.", f"How nice, {number}."]
        texts += [last_words] * (number == 3)
        turns = [{"speaker": at % 2, "text": text} for at, text in enumerate(texts)]
        yield json.dumps({"id": f"c{number}", "turns": turns}) + "\n"


def test_the_source_and_other_studies_stay_and_a_longer_chat_stays_out(tmp_path):
    project = Project.create(tmp_path / "project")
    study = next((ROOT / "tests/released/0.2").rglob("key.json")).parent
    shutil.copytree(study, project / "ratings/old")
    quoted = max(json.loads((study / "key.json").read_text())["items"][0]["reply"].split(), key=len)
    (project / "chats.jsonl").write_text(source := "".join(log(f"Only I ever wrote {quoted}")))
    project.run("dvc", "config", "cache.type", "symlink")
    project.run("dvc", "add", "chats.jsonl")
    project.run("bipersona", "use", "own", "--data", "chats.jsonl")
    stages = "dvc", "repro", "--single-item", "code", "fetch", "filter"
    project.run(*stages)

    project.run("bipersona", "forget", "c3", "--yes")
    assert (project / "chats.jsonl").read_text() == source
    assert (project / "ratings/old/key.json").exists()
    assert "no file was checked" in project.run("bipersona", "forget", "c3", "--yes")

    (project / "chats.jsonl").unlink()
    (project / "chats.jsonl.dvc").unlink()
    (tmp_path / "later.jsonl").write_text("".join(log("And the chat went on.")))
    project.run("bipersona", "use", "own", "--data", tmp_path / "later.jsonl")
    project.run(*stages)
    assert project.json("data/own/filtered/funnel.json")["train"]["dropped"] == {"excluded": 1}
