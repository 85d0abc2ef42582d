"""A writer that dies at any step leaves nothing once the project is opened, and no later edit is lost."""

import itertools
import os

import pytest

from tests.support.failures import dies_at, state
from tests.support.interrupted import FILES, change_and_die, change_in_two_commits, take_the_lock
from tests.support.namespace import SmallDisk, in_own_namespace
from tests.support.processes import wait_for
from tests.support.projects import Project
from yanxi.model.errors import UserError
from yanxi.workspace.journal import Journal
from yanxi.workspace.operations import Write
from yanxi.workspace.writes import Transaction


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


@pytest.mark.parametrize("others", [{}, {"gone.sh": b"made again", "deep/er/other": b"beside"}])
def test_later_edits_stay_and_so_does_the_copy_in_the_trash(files, others):
    before = files.snapshot()
    die_at_the_end(files)
    edits = {"notes.md": b"edited", **others}
    for path, content in edits.items():
        files.put(path, content)
    reopen(files)
    after = files.snapshot()
    trash = {after.pop(path) for path in list(after) if path.startswith(".yanxi/trash/")}
    assert (after, trash) == (before | edits, {b"mine", b"*\n"})


def test_what_was_committed_since_stays(files):
    files.git("init")
    die_at_the_end(files)
    files.git("add", "run.sh")
    files.git("commit", "-m", "Keep it")
    reopen(files)
    assert (files.read("run.sh"), files.read("notes.md"), files.read("old/file")) == ("new", "mine", "moved")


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
