"""Operations for `failures.dies_at`, whose child process must be able to import them."""

import os

from tests.support.failures import KILLED
from tests.support.projects import Project
from yanxi.workspace.writing.journal import Journal
from yanxi.workspace.writing.writes import Transaction

FILES = {"run.sh": "old", "gone.sh": "gone", "notes.md": "mine", "old/file": "moved"}


def change_in_two_commits(root, then=lambda: None):
    """It has a step of every kind, and writes one file twice."""
    transaction = Transaction(root)
    with transaction.locked():
        # Named before its copy, it is also written before it.
        transaction.write("notes.md", transaction.read("notes.md"))
        transaction.copy_to_trash("notes.md")
        for path, content in {"notes.md": b"made", "run.sh": b"between", "gone.sh": None}.items():
            transaction.write(path, content)
        transaction.commit()
        transaction.write("run.sh", b"new")
        transaction.write("deep/er/file", b"made")
        transaction.move_to_trash("old")
        transaction.commit()
        then()


def change_and_die(root):
    change_in_two_commits(root, lambda: os._exit(KILLED))


def bootstrap_and_die(root):
    """Every file is in place, and the record of the write has not been removed."""
    Journal._forget = lambda journal: os._exit(KILLED) if journal.applied else None
    Project(root).call("module_bootstrap", name="extra")


def take_the_lock(root):
    with Transaction(root).locked():
        pass
