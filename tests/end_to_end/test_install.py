"""Installed outside the checkout, as users get it."""

import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from pipeline.project.params import read_yaml
from tests.projects import ENVIRONMENT, ROOT, TINY, Project

pytestmark = pytest.mark.slow


def installed(folder, source):
    """A new environment with the package. It borrows this one's libraries, not its package."""
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", source],
        check=True,
    )
    packages = next(folder.glob("lib/python*/site-packages"))
    assert [path.name for path in packages.iterdir() if "dist-info" not in path.name] == [
        "bipersona"
    ]
    (packages / "libraries.pth").write_text(str(Path(pytest.__file__).parents[1]))
    return ENVIRONMENT | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.defpath}"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_then_run_completes_the_demo(source, finished, tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    package = f"git+{(tmp_path / 'clone').as_uri()}"
    if source == "wheel":
        build = [
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--no-deps",
            "-w",
            tmp_path,
            tmp_path / "clone",
        ]
        subprocess.run(build, check=True)
        package = next(tmp_path.glob("*.whl"))
    environment = installed(tmp_path / "environment", package)
    Project(tmp_path).run("bipersona", "init", "new project", env=environment)

    project = Project(tmp_path / "new project")
    tracked = Project(tmp_path / "clone").run("git", "ls-files", "pipeline", "stages", "dvc.yaml")
    for name in map(Path, tracked.splitlines()):
        assert (project / name).read_bytes() == (tmp_path / "clone" / name).read_bytes()
    project.set(read_yaml(TINY))
    assert "Report: metrics/demo/report" in project.run("bipersona", "run", env=environment)
    # Two runs from nothing are identical, a stage at a time or side by side.
    for name in ("summary.json", "classifiers.json", "details.json", "scores/bpdg.jsonl"):
        assert (project / "metrics/demo" / name).read_bytes() == (
            finished / "metrics/demo" / name
        ).read_bytes()
    folder = "new project/models/demo/responders/bpdg-0"
    code = f"from bipersona.responder import Responder; Responder.load('{folder}')"
    Project(tmp_path).run("python", "-c", code, env=environment)
