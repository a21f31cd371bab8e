"""Stages side by side, on a small graph with the real runner and real DVC."""

import os
import re
import signal
import sys
import time

import psutil
import pytest

from pipeline.engine.compute import ComputeSettings
from pipeline.project.jobs import share_machine
from tests.projects import Project, stages_run

DAG = """
stages:
  work:
    matrix: {name: [a, b]}
    cmd: python -m stages work ${item.name}
    deps: [input.txt]
    outs: ["data/p/${key}.txt"]
  join:
    cmd: cat data/p/a.txt data/p/b.txt > data/p/both.txt
    deps: [data/p/a.txt, data/p/b.txt]
    outs: [data/p/both.txt]
"""
# Neither ends before the other has started.
STAGE = """
import os, time
from pathlib import Path

def run(stage):
    Path(f"{stage.key}.started").write_text(str(os.getpid()))
    while len(list(Path().glob("*.started"))) < 2:
        time.sleep(0.01)
    if Path(f"{stage.key}.fails").exists():
        raise OSError("it broke")
    while Path("hold").exists():
        time.sleep(0.01)
    stage.outputs.top(f"data/p/{stage.key}.txt").write_text(os.environ["OMP_NUM_THREADS"])
"""
RUN = """
from pipeline.engine.compute import thread_limits
from pipeline.errors import reporting_errors
from pipeline.project.jobs import reproduce
from dvc.logger import setup
setup()
with reporting_errors():
    reproduce([thread_limits(3)] * 2)
"""


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "project")
    files = {"dvc.yaml": DAG, "stages/work.py": STAGE, "params.yaml": "preset: p\ncompute: {}\n"}
    for name, text in (files | {"input.txt": "text"}).items():
        (project / name).write_text(text)
    return project


def held_run(project):
    (project / "hold").touch()
    process = project.start(sys.executable, "-c", RUN, start_new_session=True)
    for name in "ab":
        project.wait_for(f"{name}.started", process)
    time.sleep(0.1)  # for the write that follows each file's creation
    return process


def living_stages(project):
    pids = (int((project / f"{name}.started").read_text()) for name in "ab")
    return [p for p in pids if psutil.pid_exists(p) and psutil.Process(p).status() != "zombie"]


@pytest.mark.parametrize(("threads", "expected"), [(None, "33"), (1, "11")])
def test_stages_overlap_and_plain_dvc_then_finds_nothing_stale(project, threads, expected):
    project.set({"compute": {"threads": threads}})
    output = project.run(sys.executable, "-c", RUN)
    assert stages_run(output) == {"work@a", "work@b", "join"}
    assert sorted(re.findall(r"Stage (\d) of 3: work@", output)) == ["1", "2"]
    assert (project / "data/p/both.txt").read_text() == expected
    assert "up to date" in project.run("dvc", "status")
    assert project.repro() == stages_run(project.run(sys.executable, "-c", RUN)) == set()


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGTERM)],
)
def test_ctrl_c_stops_every_job_and_a_plain_run_finishes(project, send, number):
    process = held_run(project)
    send(process.pid, number)
    process.communicate()
    assert process.returncode
    assert not living_stages(project)
    (project / "hold").unlink()
    assert project.repro() == {"work@a", "work@b", "join"}


def test_a_failure_stops_the_other_jobs(project):
    (project / "a.fails").touch()
    (project / "hold").touch()
    output = project.run(sys.executable, "-c", RUN, status=1)
    assert "error: it broke" in output
    assert "Traceback" not in output
    assert not living_stages(project)


def test_a_stage_that_the_system_kills_points_to_memory(project):
    project.append("dvc.yaml", "  check:\n    cmd: kill -9 $$\n")
    assert "most likely for want of memory" in project.run(sys.executable, "-c", RUN, status=1)


def test_nothing_starts_before_the_check_has_passed(project):
    project.append("dvc.yaml", "  check:\n    cmd: sleep 1 && false\n")
    assert stages_run(project.run(sys.executable, "-c", RUN, status=1)) == {"check"}


def test_no_other_dvc_gets_in_between(project):
    process = held_run(project)
    assert "lock" in project.run("dvc", "repro", status=255)
    (project / "hold").unlink()
    process.communicate()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("jobs", "processes", "expected"),
    [(2, 1, ["4", "5"]), (2, 2, ["4,5", "6,7"]), (9, 1, ["4", "5", "6", "7"])],
)
def test_each_job_gets_gpus_of_its_own(monkeypatch, jobs, processes, expected):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6,7")
    shares = share_machine(jobs, ComputeSettings(processes=processes))
    assert [job["CUDA_VISIBLE_DEVICES"] for job in shares] == expected


def test_jobs_on_the_cpu_share_out_the_cores(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    shares = share_machine(3, ComputeSettings(device="cpu"))
    assert [job["OMP_NUM_THREADS"] for job in shares] == ["2"] * 3
