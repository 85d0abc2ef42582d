"""A writer that dies at any step leaves nothing once the project is opened, unless it was built on."""

import itertools
import os
import shutil

import pytest

from tests.support.agent import agent
from tests.support.editor import editor
from tests.support.failures import dies_at, state
from tests.support.interrupted import (
    FILES,
    bootstrap_and_die,
    change_and_die,
    change_in_two_commits,
    take_the_lock,
)
from tests.support.namespace import SmallDisk, in_own_namespace
from tests.support.processes import wait_for
from tests.support.projects import Project
from yanxi.model.errors import UserError
from yanxi.workspace.writing.journal import Journal
from yanxi.workspace.writing.operations import Write
from yanxi.workspace.writing.writes import Transaction

EXTRA = "source/modules/extra/extra.py"


@pytest.fixture
def files(project):
    for path, content in FILES.items():
        project.put(path, content)
        (project.root / path).chmod(0o750)
    return project


def reopen(project):
    opener = Project(project.root)
    opener.diagnostics()
    opener.close()
    assert not Journal(project.root).file.exists()


def die_at_the_end(project):
    assert dies_at(None, change_and_die, project.root)


def test_a_death_at_any_step_is_undone(files):
    before, step = state(files), 0
    while dies_at(step, change_in_two_commits, files.root):
        reopen(files)
        assert state(files) == before, step
        step += 1
    reopen(files)
    assert step > 30 and files.read("run.sh") == "new" and not list(files.root.rglob("*.yanxi-tmp"))


def test_a_death_at_any_step_of_the_undoing_is_undone_too(files):
    before = state(files)
    for step in itertools.count():
        die_at_the_end(files)
        has_died = dies_at(step, take_the_lock, files.root)
        reopen(files)
        assert state(files) == before, step
        if not has_died:
            break
    assert step > 20


@pytest.mark.parametrize("path", ["notes.md", "gone.sh", "deep/er/file", "deep/er/other", "old/file"])
def test_nothing_is_undone_after_an_edit_in_any_place_of_the_write(files, path):
    die_at_the_end(files)
    files.put(path, "edited")
    before = state(files)
    reopen(files)
    assert state(files) == before


def test_an_edit_elsewhere_stays_while_the_write_is_undone(files):
    before = files.snapshot()
    die_at_the_end(files)
    files.put("elsewhere.md", "edited")
    reopen(files)
    assert files.snapshot() == before | {"elsewhere.md": b"edited"}


def test_an_edit_after_a_death_at_any_step_keeps_every_file_and_no_draft(files):
    for step in itertools.count():
        shutil.rmtree(files.root)
        for path, content in FILES.items():
            files.put(path, content)
        if not dies_at(step, change_in_two_commits, files.root):
            break
        files.put("run.sh", "edited")
        kept = {path: data for path, data in files.snapshot().items() if not path.endswith(".yanxi-tmp")}
        take_the_lock(files.root)
        assert files.snapshot() == kept, step
    assert step > 30


def test_nothing_is_undone_once_a_part_is_committed(files):
    files.git("init")
    die_at_the_end(files)
    files.git("add", "run.sh")
    files.git("commit", "-m", "Keep it")
    before = state(files)
    reopen(files)
    assert state(files) == before


@pytest.mark.parametrize(
    ("path", "line"),
    [(EXTRA, "MINE = 1\n"), ("source/modules/stock/stock.py", "import source.modules.extra.extra\n")],
    ids=["edited", "imported"],
)
def test_a_killed_bootstrap_that_was_built_on_stays_and_the_next_command_says_so(shop, path, line):
    assert dies_at(None, bootstrap_and_die, shop.root)
    shop.put(path, shop.read(path) + line)
    before = shop.snapshot()
    said = shop.run("check").stderr
    assert shop.snapshot() == before
    assert f"None of it was undone, since you have built on it: {path}." in said
    assert shop.run("check").stderr == ""


@pytest.mark.parametrize("client", ["command", "agent", "editor"])
def test_each_kind_of_client_is_told_what_was_undone(shop, client):
    assert dies_at(None, bootstrap_and_die, shop.root)
    if client == "command":
        said = shop.run("check", "--no-daemon").stderr
    elif client == "agent":
        with agent(shop.root) as helper:
            said = helper.call("diagnostics")
    else:
        with editor(shop.root) as vim:
            said = vim.expect_message("interrupted").message
    assert "It was undone in: " in said and EXTRA in said
    assert not (shop.root / EXTRA).exists()


@pytest.mark.parametrize(
    "commands", [["add -A"], ["add -A", "commit -m Keep"], ["clean -fd", "checkout -f bare"]], ids=str
)
def test_a_removal_that_git_has_taken_in_since_stays(files, commands):
    files.git("init")
    files.git("commit", "--allow-empty", "-m", "Nothing")
    files.git("branch", "bare")
    files.git("add", ".")
    files.git("commit", "-m", "All")
    die_at_the_end(files)
    for command in commands:
        files.git(*command.split())
    before = files.snapshot()
    reopen(files)
    assert files.snapshot() == before


def test_a_removal_that_git_has_not_taken_in_is_undone(files):
    files.git("init")
    files.git("add", ".")
    before = files.snapshot()
    die_at_the_end(files)
    reopen(files)
    assert files.snapshot() == before


def test_a_project_that_is_already_open_undoes_the_write_of_another_process(files):
    before, live = state(files), Project(files.root, live=True)
    try:
        live.diagnostics()
        die_at_the_end(files)
        wait_for(lambda: not Journal(files.root).file.exists())
    finally:
        live.close()
    assert state(files) == before


def test_opening_a_project_leaves_the_work_of_a_living_writer_alone(files):
    transaction = Transaction(files.root)
    with transaction.locked():
        transaction.write("run.sh", b"new")
        transaction.commit()
        files.diagnostics()
    reopen(files)
    assert files.read("run.sh") == "new"


def test_a_save_that_an_exchange_displaced_is_put_back(files):
    files.put("run.sh", "new")
    files.put(".draft.yanxi-tmp", "saved at the last instant")
    Journal(files.root).intend([Write("run.sh", b"old", b"new", None, "draft")])
    reopen(files)
    assert files.read("run.sh") == "saved at the last instant"


def test_a_file_that_windows_had_moved_aside_is_put_back(files):
    before = state(files)
    os.rename(files.root / "run.sh", files.root / ".draft.aside.yanxi-tmp")
    files.put(".draft.yanxi-tmp", "new")
    Journal(files.root).intend([Write("run.sh", b"old", b"new", None, "draft")])
    reopen(files)
    assert state(files) == before


@pytest.mark.parametrize("record", [b"", b"[{", b'{"operations": [{"type": "Write"}]}', b"\xff"])
def test_a_damaged_record_is_dropped(files, record):
    before = state(files)
    Journal(files.root).file.write_bytes(record)
    reopen(files)
    assert state(files) == before


def test_a_cookie_that_a_killed_daemon_left_is_swept_away(files):
    before = state(files)
    files.put(".0123.cookie.yanxi-tmp", "")
    Project(files.root, live=True).workspace.close()
    assert state(files) == before


@in_own_namespace
def test_an_undoing_that_finds_no_room_waits_for_it(files):
    disk = SmallDisk(files.root.parent)
    files.put("run.sh", "too large for the room that undoing frees\n" * 1000)
    before = state(files)
    die_at_the_end(files)
    disk.fill()
    with pytest.raises(UserError, match=r"cannot undo an interrupted write .* No space left"):
        take_the_lock(files.root)
    disk.free()
    reopen(files)
    assert state(files) == before
