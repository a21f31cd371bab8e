import os
import signal
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The real corpora, which cannot be committed: `shared/data` beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A reduced demo, run from nothing and committed. Tests change copies of it, never itself."""
    from tests.projects import Project

    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    folder = shared / "一个 finished project"
    with FileLock(shared / "finished.lock"):
        if not folder.exists():
            project = Project.create(folder)
            project.run("bipersona", "run", "--jobs", 2)
            project.commit()
    assert (folder / "metrics/demo/dvc.lock").exists(), "the first run failed"
    return Project(folder)


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "project")
