"""What git writes is no save, and what an editor writes is one, however each of them goes about it."""

import os
import subprocess
import threading

import pytest

from tests.support.editor import editor
from tests.support.handlers import add_module
from tests.support.processes import wait_for
from tests.support.projects import Project
from yanxi.workspace.services.auto_sync import AutoSync
from yanxi.workspace.trust import grant

CALC, CONTRACT = "source/modules/calc/calc.py", "source/modules/calc/module.json"


class Trusted(Project):
    """Held and trusted. Each branch's source has a function that the contract lacks."""

    def __init__(self, folder):
        super().__init__(folder / "project", live=True)
        self.log = folder / "log"
        self.log.touch()
        source = f"open({str(self.log)!r}, 'a').write('ran ')\ndef run(input): return {{}}\n"
        add_module(self, source, ["run"], [{}])
        self.git("init")
        for branch in ("main", "other"):
            self.git("checkout", "-B", branch)
            self.put(CALC, f"{source}def on_{branch}(): ...\n")
            self.git("add", ".")
            self.git("commit", "-m", branch)
        (folder / "change.patch").write_bytes(self.git("diff", "other", "main").encode())
        self.put(CALC, f"{source}def stashed(): ...\n")
        self.git("stash")
        grant(self.root, os.environ)
        self.workspace.hold(self)
        self.settle()

    def settle(self):
        """Wait until all that the writes so far set off is over."""
        passed = threading.Event()
        self.diagnostics()
        self.workspace.later(0.2, passed.set)
        assert passed.wait(60)
        wait_for(lambda: self.workspace.service(AutoSync).is_idle)
        wait_for(lambda: all(thread.name != "tests" for thread in threading.enumerate()))


@pytest.fixture(params=["", "portable"], ids=["best watcher", "portable watcher"])
def trusted(request, tmp_path, monkeypatch):
    monkeypatch.setenv("YANXI_WATCHER", request.param)
    monkeypatch.setattr("yanxi.workspace.services.auto_sync.SETTLE_SECONDS", 0.05)
    made = Trusted(tmp_path)
    yield made
    made.close()


def test_nothing_that_git_writes_runs_tests_or_changes_a_contract(trusted):
    contract = trusted.read(CONTRACT)
    for operation in (
        "apply --index ../change.patch",
        f"restore --staged --worktree {CALC}",
        f"restore --source=main {CALC}",
        f"checkout -- {CALC}",
        f"restore --source=main {CALC}",
        f"restore --patch {CALC}",
        f"checkout --patch main -- {CALC}",
        "reset --hard",
        "revert --no-commit other",
        "cherry-pick --no-commit other",
        "stash pop",
    ):
        source = trusted.read(CALC)
        if "--patch" in operation:
            options = {"cwd": trusted.root, "input": b"y\n", "check": True, "capture_output": True}
            subprocess.run(["git", *operation.split()], **options)
        else:
            trusted.git(*operation.split())
        trusted.settle()
        assert trusted.read(CALC) != source, operation
        assert (trusted.log.read_text(), trusted.read(CONTRACT)) == ("", contract), operation


def test_a_plain_patch_runs_no_tests_and_is_synced_like_any_edit(trusted, monkeypatch):
    # As in the product, the contract is written well after the patch was passed over.
    monkeypatch.setattr("yanxi.workspace.services.auto_sync.SETTLE_SECONDS", 0.5)
    trusted.git("apply", "../change.patch")
    wait_for(lambda: "on_main" in trusted.read(CONTRACT))
    trusted.settle()
    assert trusted.log.read_text() == ""


@pytest.mark.parametrize("path", ["source/modules/calc/added.py", "source/modules/calc/deep/added.py"])
def test_a_patch_that_only_adds_a_file_runs_no_tests_until_that_is_saved(trusted, path):
    trusted.put("../new.patch", f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+ADDED = 1\n")
    trusted.git("apply", "../new.patch")
    trusted.settle()
    assert trusted.log.read_text() == ""
    trusted.put(path, "ADDED = 2\n")
    wait_for(trusted.log.read_text)


def test_each_way_of_saving_runs_tests_and_syncs(trusted):
    file = trusted.root / CALC
    for way in ("in_place", "renamed_over", "after_a_backup"):
        text = f"{trusted.read(CALC)}def {way}(): ...\n"
        trusted.log.write_text("")
        if way == "after_a_backup":
            file.rename(f"{file}~")
        trusted.put(f"{CALC}.tmp" if way == "renamed_over" else CALC, text)
        if way == "renamed_over":
            os.replace(f"{file}.tmp", file)
        wait_for(lambda way=way: way in trusted.read(CONTRACT) and trusted.log.read_text())
        trusted.settle()


def test_a_file_that_is_deleted_and_written_again_is_synced(trusted):
    text = trusted.read(CALC)
    (trusted.root / CALC).unlink()
    trusted.put(CALC, f"{text}def remade(): ...\n")
    wait_for(lambda: "remade" in trusted.read(CONTRACT))


@pytest.mark.parametrize("path", [CALC, "source/modules/calc/added.py"])
def test_what_an_editor_says_it_saved_runs_tests_however_it_was_written(tmp_path, path):
    project = Trusted(tmp_path)
    project.close()
    with editor(project.root) as client:
        client.expect_status(modules=1, indexing=False)
        client.open(path, f"{project.read(CALC)}ADDED = 1\n")
        (project.root / path).unlink(missing_ok=True)
        client.save(path)
        wait_for(project.log.read_text)
