"""DVC's silent faults, each provoked on a one-stage project with the real runner."""

import os
import re
import shutil
import signal
import sys

import pytest

from tests.projects import ENVIRONMENT, Project

DAG = """
stages:
  copy_text:
    cmd: python -m stages copy_text
    params: [word]
    deps: [input.txt, stages/copy_text.py, pipeline/project]
    outs: [data/a/copy.txt]
"""
STAGE = """
import sys, time
from pathlib import Path

def run(stage):
    word = stage.setting("word", str)
    with (stage.work / "attempts").open("a") as attempts:
        attempts.write(word)
    with Path("log").open("a") as log:
        log.write("start ")
    stage.output("copy.txt").write_text((stage.work / "attempts").read_text())
    Path("started").write_text(sys.prefix)
    while Path("hold").exists():
        time.sleep(0.01)
    with Path("log").open("a") as log:
        log.write("end ")
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("guard") / "project")
    files = {"dvc.yaml": DAG, "stages/copy_text.py": STAGE, "params.yaml": "preset: a\nword: one\n"}
    for name, text in (files | {"input.txt": "text"}).items():
        (project / name).write_text(text)
    project.commit()
    return project


@pytest.fixture
def project(template, tmp_path):
    return template.copy(tmp_path / "project")


def held_run(project, **options):
    (project / "hold").touch()
    (project / "started").unlink(missing_ok=True)
    process = project.start("dvc", "repro", **options)
    project.wait_for("started", process)
    return process


@pytest.mark.parametrize(
    ("file", "text", "named"),
    [
        ("params.yaml", "preset: a\nword: two\n", "word"),
        ("input.txt", "other", "input.txt"),
        ("stages/copy_text.py", STAGE + "# edited\n", "stages/copy_text.py"),
    ],
    ids=["params", "data", "code"],
)
def test_an_edit_during_a_run_is_not_locked_in_as_its_cause(project, file, text, named):
    process = held_run(project)
    (project / file).write_text(text)
    (project / "hold").unlink()
    assert f"error: {named} changed while copy_text ran" in process.communicate()[0]
    assert not (project / "dvc.lock").exists()
    assert not list((project / "data/a").iterdir())


def test_a_checkpoint_is_found_only_under_the_settings_that_made_it(project):
    process = held_run(project, start_new_session=True)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    (project / "hold").unlink()
    assert not (project / "data/a/copy.txt").exists()
    for word, attempts in (("two", "two"), ("one", "oneone")):
        project.set({"word": word})
        project.repro()
        assert (project / "data/a/copy.txt").read_text() == attempts


def test_a_second_run_is_refused_while_the_first_lives(project):
    first = held_run(project)
    second = project.start("dvc", "repro")
    assert re.search("busy|lock", second.communicate()[0])
    (project / "hold").unlink()
    first.communicate()
    assert (first.returncode, bool(second.returncode)) == (0, True)
    assert (project / "log").read_text() == "start end "


def test_a_stage_that_outlives_its_dvc_is_waited_for(project):
    first = held_run(project)
    first.kill()
    first.wait()
    second = project.start("dvc", "repro")
    assert any("Waiting for another run of copy_text" in line for line in second.stdout)
    (project / "hold").unlink()
    second.communicate()
    first.communicate()
    assert (project / "log").read_text() == "start end "  # and its result is taken, not made again
    assert (project / "data/a/copy.txt").read_text() == "one"


def test_an_experiment_runs_its_own_code_and_not_the_workspaces(project):
    project.run("dvc", "exp", "run", "--queue", "--name", "queued", "-S", "word=two")
    (project / "pipeline/project/stage.py").write_text("raise SystemExit('the workspace')")
    project.run("dvc", "exp", "run", "--run-all")
    project.run("git", "checkout", ".")
    project.run("dvc", "exp", "apply", "queued")
    assert (project / "data/a/copy.txt").read_text() == "two"


def test_stages_run_in_the_projects_environment_when_it_is_not_active(project):
    (project / ".venv").symlink_to(sys.prefix)
    path = f"{sys.base_prefix}/bin{os.pathsep}{os.defpath}"
    if not shutil.which("python", path=path):
        pytest.skip("there is no python outside the environment")
    project.run(".venv/bin/dvc", "repro", env=ENVIRONMENT | {"PATH": path})
    assert (project / "started").read_text().endswith(".venv")


def test_a_stage_cannot_read_a_setting_that_dvc_does_not_track(project):
    (project / "stages/copy_text.py").write_text(STAGE.replace('"word"', '"preset"'))
    assert "reads preset, which dvc.yaml does not list" in project.stage("copy_text", status=1)
