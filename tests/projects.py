"""Real projects, with real git and DVC, for the tests that run stages."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

from pipeline.project.params import read_yaml
from pipeline.project.presets import overlay, write_params
from pipeline.project.scaffold import create_project

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
ENVIRONMENT = os.environ | {
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    "DVC_NO_ANALYTICS": "1",
    "PYTHONDONTWRITEBYTECODE": "",  # or a stage made stale by __pycache__ would go unseen
    **dict.fromkeys(["GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"], "test"),
    **dict.fromkeys(["GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"], "test@example.com"),
}
TINY = Path(__file__).parent / "tiny.yaml"


class Project:
    def __init__(self, folder):
        self.folder = folder

    @classmethod
    def create(cls, folder, **changes):
        create_project(folder)
        project = cls(folder)
        project.set(read_yaml(TINY))
        project.set(changes)
        project.commit()
        return project

    def copy(self, folder):
        return Project(shutil.copytree(self.folder, folder, symlinks=True))

    def __truediv__(self, path):
        return self.folder / path

    def set(self, changes):
        with chdir(self.folder):
            params = read_yaml(Path("params.yaml"), keep_comments=True)
            overlay(params, json.loads(json.dumps(changes)))  # without YAML's aliases
            write_params(params)

    def start(self, *command, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        options = pipes | {"cwd": self.folder, "env": ENVIRONMENT} | options
        return subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE, **options)

    def run(self, *command, status=0, stdin="", **options):
        process = self.start(*command, **options)
        output, _ = process.communicate(stdin)
        assert process.returncode == status, output
        return output

    def stage(self, *arguments, **options):
        return self.run("python", "-m", "stages", *arguments, **options)

    def repro(self, *targets):
        """The stages that ran."""
        return stages_run(self.run("dvc", "repro", *targets))

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "--quiet", "--allow-empty", "-m", "A change")

    def json(self, path):
        return json.loads((self / path).read_bytes())

    def append(self, path, text):
        with (self / path).open("a") as file:
            file.write(text)

    def wait_for(self, pattern, process):
        while not any(self.folder.glob(pattern)):
            assert process.poll() is None, process.communicate()[0]
            time.sleep(0.01)


def stages_run(output):
    return set(re.findall("Running stage '(.*)'", output))
