import os
import shutil
from pathlib import Path

import pytest

import yanxi
from tests.support.processes import stop_daemons
from tests.support.projects import Project

CI_SIGNS = ("CI", "TF_BUILD", "JENKINS_URL")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Each test has a Yanxi home of its own, and ends every daemon that was started in it."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("YANXI_HOME", str(home))
    # Under CI, commands would run in-process, and the daemon would go untested.
    for name in [name for name in os.environ if name in CI_SIGNS or name.startswith(("GITHUB_", "GIT_"))]:
        monkeypatch.delenv(name)
    yield home
    stop_daemons(home)


@pytest.fixture
def project(tmp_path):
    """An empty project folder."""
    made = Project(tmp_path / "project")
    yield made
    made.close()


@pytest.fixture
def shop(project):
    """The sample project, which has no findings."""
    sample = Path(yanxi.__file__).parent / "cli" / "sample"
    shutil.copytree(sample, project.root, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    return project
