"""The project as a commit had it, made from git's objects in a private folder that is removed again."""

import contextlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from yanxi.engine.database import Database
from yanxi.model import paths
from yanxi.model.errors import UserError
from yanxi.workspace.git import git
from yanxi.workspace.home.locations import home, private_folder
from yanxi.workspace.loading.loader import Loader
from yanxi.workspace.loading.reading import LARGEST_FILE_BYTES, read_file
from yanxi.workspace.watching.watcher import EVERYTHING, Watcher
from yanxi.workspace.writing.operations import is_plain_name

_LONGEST_USE_SECONDS = 3600


def graph_at(root: Path, commit: str, is_read: Callable[[str], bool]) -> Database:
    """A file for which `is_read` is false only has to be there, and is left empty."""
    # Git can store names that it would refuse to check out.
    stored = git.files_at(root, commit).items()
    files = {path: blob for path, blob in stored if all(map(is_plain_name, path.split("/")))}
    with contextlib.ExitStack() as removal:
        try:
            _sweep(copies := Path(os.path.realpath(private_folder("past"))))
            folder = Path(removal.enter_context(tempfile.TemporaryDirectory(dir=copies)))
            # Settings that a team keeps out of git held for the commit as much as they hold today.
            if paths.CONFIG_PATH not in files and (root / paths.CONFIG_PATH).is_file():
                _write(folder / paths.CONFIG_PATH, read_file(str(root / paths.CONFIG_PATH)).data)
            _write_files(root, files, folder, is_read)
        except OSError as error:
            raise UserError(
                f"cannot lay out the commit {commit[:7]} in {home()}: {error.strerror}"
            ) from error
        db = Database()
        loader = Loader(str(folder), db, Watcher("none"), lambda done, total: None)
        loader.tree.ignoring.follows_git = False
        loader.update({EVERYTHING: None})
    return db


def renames_since(root: Path, commit: str) -> dict[str, str]:
    """Today's path of each file that git can follow from a commit."""
    options = ("--name-status", "--find-renames", "--diff-filter=R", "--relative", "-z")
    words = [os.fsdecode(word) for word in git.run(root, "diff", *options, commit, "--").split(b"\0")]
    return dict(zip(words[1::3], words[2::3], strict=True))


def _write_files(
    root: Path, files: Mapping[str, git.Blob], folder: Path, is_read: Callable[[str], bool]
) -> None:
    links = {path: blob for path, blob in files.items() if blob.mode == git.LINK_MODE}
    wanted = {path: blob for path, blob in files.items() if path not in links and is_read(path)}
    for path in files.keys() - links.keys() - wanted.keys():
        _write(folder / path, b"")
    for path, content in _contents(root, wanted):
        _write(folder / path, content or b"")
        if content is None:
            os.truncate(folder / path, LARGEST_FILE_BYTES + 1)
    # Links come last, and never below another, so that nothing is written through one.
    for path, target in _contents(root, links):
        location = folder / path
        if target and os.path.realpath(location.parent) == str(location.parent):
            with contextlib.suppress(OSError, ValueError):
                location.parent.mkdir(parents=True, exist_ok=True)
                location.symlink_to(os.fsdecode(target))


def _contents(root: Path, files: Mapping[str, git.Blob]) -> Iterator[tuple[str, bytes | None]]:
    holders: dict[str, list[str]] = {}
    for path, blob in files.items():
        holders.setdefault(blob.id, []).append(path)
    for object_id, content in git.read_blobs(root, holders, LARGEST_FILE_BYTES):
        yield from ((path, content) for path in holders[object_id])


def _write(location: Path, content: bytes) -> None:
    location.parent.mkdir(parents=True, exist_ok=True)
    location.write_bytes(content)


def _sweep(folder: Path) -> None:
    """A Yanxi that was killed leaves its copy of a commit behind."""
    for copy in folder.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - copy.stat().st_mtime > _LONGEST_USE_SECONDS:
                shutil.rmtree(copy)
