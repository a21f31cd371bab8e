"""`compare` as a gate, on the reduced demo: stale results, and the workflow of `init`."""

import json
import re
import sys
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pipeline.cli.comparing import compare
from pipeline.errors import InputError
from pipeline.project.params import read_yaml
from pipeline.project.scaffold import WORKFLOW
from tests.audit.small_run import invoke
from tests.projects import ENVIRONMENT, Project

WITHOUT = """
import sys

class Absent:
    def find_spec(name, *_):
        if name in {}:
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, Absent)
"""


def test_stale_results_are_an_error_in_the_working_tree_and_in_a_commit(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    scores = project / "metrics/demo/scores/bpdg.jsonl"
    changes = {
        r"decoding\.max_tokens changed": lambda: project.set({"decoding": {"max_tokens": 2}}),
        "the code of select@": lambda: project.append("pipeline/ranking/tuning.py", "EDITED = 1"),
        r"exclusions\.txt changed": lambda: project.append("exclusions.txt", "0123456789abcdef"),
        "scores is not what": lambda: scores.write_text(scores.read_text().replace(",0,", ",1,")),
        "has no record": (project / "dvc.lock").unlink,
    }
    for message, change in changes.items():
        change()
        with pytest.raises(InputError, match=f"in the working tree are stale: .*{message}"):
            invoke(compare, "HEAD")
        project.commit()
        project.run("git", "revert", "--no-edit", "HEAD")
        with pytest.raises(InputError, match=f"in HEAD~ are stale: .*{message}"):
            invoke(compare, "HEAD~", "HEAD")

    # What decides no score, and a commit as against the edits that came after it.
    project.append("pipeline/ranking/tuning.py", "# a remark\n")
    project.append("stages/report.py", "EDITED = 1\n")
    project.set({"compute": {"pass_tokens": 99}})
    project.commit()
    project.append("pipeline/ranking/tuning.py", "EDITED = 1\n")
    assert invoke(compare, "HEAD~", "HEAD").exit_code == 0


def test_a_run_that_stopped_halfway_is_stale(project):
    project.set({"sets": {"random": 30}})
    project.repro("sets")
    assert "did not run again" in project.run("bipersona", "compare", "HEAD", status=1)


def test_a_published_run_is_a_record_whose_systems_compare_after_the_code_has_moved(project):
    project.run("bipersona", "use", "demo-zh")
    project.append("pipeline/ranking/tuning.py", "EDITED = 1\n")
    command = ["bipersona", "compare", "--preset", "demo"]
    assert "are stale" in project.run(*command, "HEAD", status=1)
    assert "a record of an earlier commit" in project.run(*command, "--systems", "bpdg,bpdg")


def test_a_variant_compares_on_the_replies_that_it_has(finished):
    command = ["bipersona", "compare", "--systems", "bipersona,bipersona_user", "--json"]
    (shared,) = json.loads(finished.start(*command).communicate()[0])["shared"]
    assert [shared[key] for key in ("set", "before", "after", "compared")] == ["random", 40, 10, 10]


def installed_with(names):
    found, pending = set(), set(map(canonicalize_name, names))
    while pending:
        found.add(name := pending.pop())
        needs = map(Requirement, distribution(name).requires or ())
        wanted = (own for own in needs if not own.marker or own.marker.evaluate({"extra": ""}))
        pending |= {canonicalize_name(own.name) for own in wanted} - found
    return found


def test_the_workflow_runs_in_a_shallow_clone_with_only_its_libraries(project, tmp_path):
    steps = read_yaml(project / WORKFLOW)["jobs"]["compare"]["steps"]
    install, command = (step["run"] for step in steps if "run" in step)
    allowed = installed_with(re.findall(r"(\S+)==", install))
    absent = [
        module
        for module, own in packages_distributions().items()
        if not allowed & set(map(canonicalize_name, own)) and module not in sys.stdlib_module_names
    ]
    assert {"torch", "dvc"} < set(absent)
    (tmp_path / "sitecustomize.py").write_text(WITHOUT.format(absent))
    variables = {"GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    environment = ENVIRONMENT | variables | {"PYTHONPATH": str(tmp_path)}

    def check(branch, status):
        project.run("git", "switch", "--quiet", "-c", branch)
        project.commit()
        url = project.folder.as_uri()
        project.run("git", "clone", "--quiet", "--depth=1", "-b", branch, url, tmp_path / branch)
        shell = ["bash", "-eo", "pipefail", "-c", command]
        return Project(tmp_path / branch).run(*shell, status=status, env=environment)

    project.append("pipeline/ranking/tuning.py", "# a remark\n")
    assert check("remark", 0) == Path(variables["GITHUB_STEP_SUMMARY"]).read_text()
    project.set({"decoding": {"max_tokens": 2}})
    assert "stale: decoding.max_tokens changed" in check("never-run", 1)
