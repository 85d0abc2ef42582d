"""Which files still hold what they were created with. That is how git's writes are told from saves.

Git never writes over a file: it deletes it, and creates another. An editor writes in place, renames a new
file over the old one, or renames the old one away first. A file with no predecessor could come from either.
Vim too deletes and creates when its backups are on another file system, so an editor's own word comes first.
"""

import os
import time
from collections.abc import Iterable
from typing import Literal

from yanxi.model import paths
from yanxi.workspace.watching.watcher import Event

Origin = Literal["saved", "new", "remade"]

# A write this soon after a file's creation is taken for the one that filled it, unless that was seen to end.
_FILLING_NS = 100_000_000
_REPLACING_NS = 1_000_000_000
# Those who ask do so within a few seconds of the last event.
_FORGET_AFTER_NS = 10_000_000_000
_MOST_PATHS = 100_000


class Creations:
    def __init__(self, root: str) -> None:
        self._root = root
        self._made: dict[str, tuple[int, Origin]] = {}
        """When each file or folder was heard to appear."""
        self._gone: dict[str, tuple[int, Origin]] = {}
        """When each was heard to go, and what a file would be that took its place at once."""
        self._filled: set[str] = set()
        self._last_heard = 0
        self._reported: dict[str, tuple[int | None, Origin]] = {}
        """When each file was written whose writer has spoken for it, and what that said."""

    def report(self, path: str, origin: Origin) -> None:
        """It needs no lock, and may come before the events or after them."""
        self._reported[path] = written_at(os.path.join(self._root, path)), origin

    def note(self, events: Iterable[Event]) -> None:
        now = time.time_ns()
        if now - self._last_heard > _FORGET_AFTER_NS or len(self._made) + len(self._gone) > _MOST_PATHS:
            self._made, self._gone, self._filled = {}, {}, set()
        self._last_heard = now
        for path, _, action in events:
            if action == "created":
                self._made[path] = now, self._successor(path, now)
                self._filled.discard(path)
            elif action == "closed" and path not in self._filled:
                self._filled.add(path)
            elif action in ("closed", "moved here"):
                self._made[path] = now, "saved"
            elif action:
                self._made.pop(path, None)
                self._gone[path] = now, "remade" if action == "deleted" else "saved"

    def origin(self, path: str) -> Origin | None:
        """None where there is no such file. With no events to go by, every file is a saved one."""
        if (written := written_at(os.path.join(self._root, path))) is None:
            return None
        if (reported := self._reported.get(path)) and reported[0] == written:
            return reported[1]
        # Files in a new folder may be there before its watch is, and then they raise no event.
        for each in (path, *paths.upwards(paths.parent(path))):
            heard, origin = self._made.get(each, (0, "saved"))
            if written <= heard + _FILLING_NS:
                return origin if each == path or origin == "saved" else self._successor(path, heard)
        return "saved"

    def _successor(self, path: str, made: int) -> Origin:
        gone, origin = self._gone.get(path, (0, "new"))
        return origin if made - gone < _REPLACING_NS else "new"


def written_at(file: str | os.PathLike[str]) -> int | None:
    """By the time that no program can set back. On Windows, that one is the time of creation."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
