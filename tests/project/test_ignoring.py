"""Files with users' text, anywhere in a project's folder, and `git add -A`."""

import json

from tests.projects import Project

CHAT = json.dumps({"turns": [{"speaker": 0, "text": "Hi."}, {"speaker": 1, "text": "Hello."}]})


def test_git_stages_no_corpus_and_learns_no_name_of_one(tmp_path):
    project = Project.create(tmp_path / "project")
    (project / "logs").mkdir()
    names = ["Ann [1].log", "logs/#Ann.txt ", "logs/Ann.json", "logs/unread.csv", "unread.json"]
    for name in (*names, "Ann 1.log"):
        (project / name).write_text(CHAT)
    project.run("bipersona", "check", names[0])
    project.run("bipersona", "check", names[1])
    project.run("bipersona", "use", "own", "--data", names[2])
    project.commit()
    changed = project.run("git", "show", "--name-only", "--format=").splitlines()
    assert changed == ["Ann 1.log", "params.yaml"]
    assert "Ann" not in (project / "params.yaml").read_text()
    assert "git tracks" in project.run("bipersona", "check", "Ann 1.log")


def test_a_refused_corpus_and_a_link_to_one_stay_out_too(tmp_path):
    project = Project.create(tmp_path / "project")
    (tmp_path / "chats.jsonl").write_text(CHAT)
    (project / "Ann").symlink_to(tmp_path / "chats.jsonl")
    assert "not Chinese" in project.run("bipersona", "use", "own-zh", "--data", "Ann", status=1)
    assert "your edits" in project.run("bipersona", "run", "--data", "Ann", status=1)
    assert not project.run("git", "status", "--porcelain")
