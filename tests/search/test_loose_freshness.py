"""A loose search looks only at the files that the watcher names, and is as fresh for it."""

import os
from contextlib import closing

import pytest

from tests.support.projects import Project
from yanxi.workspace.loading import reading
from yanxi.workspace.services import search


def found(project, word):
    answer = project.call("module_search_loose", query=word)
    return set() if answer == "No matches." else {line.split(":")[0] for line in answer.splitlines()}


@pytest.fixture
def notes(tmp_path, monkeypatch, request):
    monkeypatch.setenv("YANXI_WATCHER", request.param)
    with closing(Project(tmp_path / "notes", live=request.param != "in-process")) as project:
        project.put("a/one.txt", "okapi")
        project.put("two.txt", "zebra")
        yield project


@pytest.mark.parametrize("is_settled", [False, True], ids=["new files", "old files"])
@pytest.mark.parametrize("notes", ["inotify", "portable", "stat", "in-process"], indirect=True)
def test_each_kind_of_change_shows_in_the_next_answer(notes, monkeypatch, is_settled):
    if is_settled:
        # Each text below has another length, so a stamp tells the change whatever the clock's grain.
        monkeypatch.setattr(reading, "_CLOCK_GRAIN_NS", -(10**10))
    notes.put(".hidden/target.txt", "tapir")
    (notes.root / "link.txt").symlink_to(".hidden/target.txt")
    assert (found(notes, "okapi"), found(notes, "tapir")) == ({"a/one.txt"}, {"link.txt"})
    notes.put("a/one.txt", "walrus")
    notes.put(".hidden/target.txt", "a walrus")
    assert (found(notes, "okapi"), found(notes, "walrus")) == (set(), {"a/one.txt", "link.txt"})
    with open(notes.root / "two.txt", "a") as still_open:
        print(" walrus", file=still_open, flush=True)
        assert "two.txt" in found(notes, "walrus")
    os.rename(notes.root / "a", notes.root / "b")
    notes.put("a/one.txt", "a gazelle")
    assert (found(notes, "gazelle"), found(notes, "walrus")) == (
        {"a/one.txt"},
        {"b/one.txt", "link.txt", "two.txt"},
    )
    notes.put(".gitignore", "a/\n.hidden/\n")
    assert found(notes, "gazelle") == set()
    notes.put("a/one.txt", "the lynx now")
    notes.put(".hidden/target.txt", "a lynx")
    assert found(notes, "lynx") == set()
    notes.put(".gitignore", "\n")
    notes.diagnostics()
    os.replace(notes.root / "a/one.txt", notes.root / "two.txt")
    assert found(notes, "lynx") == {"link.txt", "two.txt"}


@pytest.mark.parametrize("notes", ["inotify", "portable"], indirect=True)
def test_only_a_touched_file_is_looked_at(notes, monkeypatch):
    assert found(notes, "okapi") == {"a/one.txt"}
    looked_at = []
    monkeypatch.setattr(search, "stamp_of", looked_at.append)
    notes.put("two.txt", "okapi")
    assert found(notes, "okapi") == {"a/one.txt", "two.txt"}
    assert set(looked_at) == {str(notes.root / "two.txt")}
