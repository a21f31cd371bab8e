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
