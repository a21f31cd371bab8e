"""DVC's silent faults, each provoked on a one-stage project with the real runner."""

import os
import re
import shutil
import signal
import sys

import pytest

from tests.projects import ENVIRONMENT, Project

PARAMS = "preset: a\ncompute: {}\nword: one\n"
DAG = """
stages:
  code:
    cmd: python -m stages code
    deps: [pipeline, stages]
    outs: [{code.yaml: {cache: false}}]
  copy_text:
    cmd: python -m stages copy_text
    params: [word, {code.yaml: [copy_text]}]
    deps: [input.txt]
    outs: [data/a/copy.txt]
"""
CODE = """
from pipeline.project.code import fingerprints
from pipeline.project.params import write_derived

def run(stage):
    write_derived(stage.outputs.top("code.yaml"), fingerprints(stage.params), "code")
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
    stage.outputs.top("data/a/copy.txt").write_text((stage.work / "attempts").read_text())
    Path("started").write_text(sys.prefix)
    while Path("hold").exists():
        time.sleep(0.01)
    with Path("log").open("a") as log:
        log.write("end ")
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("guard") / "project")
    files = {"dvc.yaml": DAG, "stages/copy_text.py": STAGE, "stages/code.py": CODE}
    for name, text in (files | {"input.txt": "text", "params.yaml": PARAMS}).items():
        (project / name).write_text(text)
    project.repro("code")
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
        ("params.yaml", PARAMS.replace("one", "two"), "word changed while copy_text ran"),
        ("input.txt", "other", "input.txt changed while copy_text ran"),
        ("stages/copy_text.py", STAGE + "EDITED = 1\n", "the code of copy_text changed while it"),
    ],
    ids=["params", "data", "code"],
)
def test_an_edit_during_a_run_is_not_locked_in_as_its_cause(project, file, text, named):
    process = held_run(project)
    (project / file).write_text(text)
    (project / "hold").unlink()
    assert f"error: {named}" in process.communicate()[0]
    assert "copy_text:" not in (project / "dvc.lock").read_text()
    assert not list((project / "data/a").iterdir())


def test_a_comment_during_a_run_costs_nothing(project):
    process = held_run(project)
    project.append("stages/copy_text.py", "# a remark\n")
    (project / "hold").unlink()
    process.communicate()
    assert (project / "data/a/copy.txt").read_text() == "one"
    assert project.repro() == {"code"}


def test_a_single_stage_never_runs_new_code_under_the_old_hash(project):
    project.append("stages/copy_text.py", "EDITED = 1\n")
    output = project.run("dvc", "repro", "--single-item", "copy_text", status=255)
    assert "the code of copy_text is newer than code.yaml" in output
    assert not (project / "log").exists()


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


@pytest.mark.parametrize("command", [("use", "demo"), ("forget", "0123456789abcdef", "--yes")])
def test_a_command_that_would_break_a_run_is_refused(project, command):
    process = held_run(project)
    output = project.run("bipersona", *command, status=1)
    (project / "hold").unlink()
    process.communicate()
    assert "a run is under way" in output
    assert (process.returncode, (project / "params.yaml").read_text()) == (0, PARAMS)


@pytest.mark.parametrize(
    "statement",
    ["bytearray(1 << 60)", "import torch; torch.empty(1 << 58)"],
    ids=["python", "torch"],
)
def test_running_out_of_memory_is_one_error(project, statement):
    (project / "stages/copy_text.py").write_text(f"def run(stage):\n    {statement}\n")
    project.stage("code")
    (line,) = project.stage("copy_text", status=1).splitlines()
    assert line.startswith("error: out of memory; lower compute.pass_tokens")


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
    project.stage("code")
    assert "reads preset, which dvc.yaml does not list" in project.stage("copy_text", status=1)


def test_a_stage_cannot_reach_a_file_that_dvc_does_not_track(project):
    (project / "stages/copy_text.py").write_text("def run(stage):\n    stage.inputs.sets()\n")
    project.stage("code")
    assert "uses data/a/sets, which dvc.yaml does not list" in project.stage("copy_text", status=1)
