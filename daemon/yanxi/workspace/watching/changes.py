"""Chooses a watcher, and turns its events into batches of paths that are safe to read."""

import os
import stat
import sys
import time
from collections.abc import Callable

from yanxi.model import paths
from yanxi.workspace.ignoring import FOREIGN_FOLDER_MARKS, is_noise
from yanxi.workspace.watching.watcher import EVERYTHING, Watcher

_GRACE_SECONDS = 0.05


class Changes:
    """A file that was caught in mid-save is held back for a moment, so that it flashes no errors."""

    def __init__(self, root: str, live: bool) -> None:
        self._root = root
        self.watcher = _best_watcher(root) if live else Watcher("none")
        self._held: dict[str, float] = {}

    @property
    def mode(self) -> str:
        return f"rescanning by stat: {self.watcher.failure}" if self.watcher.failure else self.watcher.mode

    @property
    def must_poll(self) -> bool:
        return bool(self.watcher.failure)

    @property
    def seconds_to_wait(self) -> float | None:
        return max(min(self._held.values()) - time.monotonic(), 0) if self._held else None

    def take(self, barrier: bool, matters: Callable[[str], bool]) -> set[str]:
        """With `barrier`, waits out the grace of held files and leaves nothing behind."""
        ready = self._collect(barrier, matters)
        deadline = time.monotonic() + _GRACE_SECONDS
        while barrier and self._held and time.monotonic() < min(deadline, max(self._held.values())):
            time.sleep(0.001)
            ready |= self._collect(False, matters)
        now = time.monotonic()
        ready |= {path for path, due in self._held.items() if barrier or due <= now}
        for path in ready.intersection(self._held):
            del self._held[path]
        return ready | {EVERYTHING} if barrier and self.must_poll else ready

    def _collect(self, barrier: bool, matters: Callable[[str], bool]) -> set[str]:
        complete: dict[str, bool] = {}
        for event in self.watcher.events(barrier):
            name = paths.basename(event.path)
            if not os.path.isabs(event.path) and (not is_noise(name) or name in FOREIGN_FOLDER_MARKS):
                complete[event.path] = event.is_complete
        for path, is_complete in complete.items():
            if matters(path) and (not is_complete or self._is_empty(path)):
                self._held.setdefault(path, time.monotonic() + _GRACE_SECONDS)
            else:
                self._held.pop(path, None)
        return complete.keys() - self._held.keys()

    def _is_empty(self, path: str) -> bool:
        """The next save may have emptied or moved a file before the event for the last one is read."""
        try:
            status = os.stat(os.path.join(self._root, path))
        except OSError:
            return True
        return status.st_size == 0 and stat.S_ISREG(status.st_mode)


def _best_watcher(root: str) -> Watcher:
    """`YANXI_WATCHER=portable` or `stat` overrides the choice, for a mount whose silence goes unseen."""
    choice = os.environ.get("YANXI_WATCHER") or ("inotify" if sys.platform == "linux" else "portable")
    try:
        if choice == "inotify":
            from yanxi.workspace.watching.inotify import InotifyWatcher

            return InotifyWatcher(root)
        if choice == "portable":
            from yanxi.workspace.watching.portable import PortableWatcher

            return PortableWatcher(root)
        failure = f"YANXI_WATCHER is `{choice}`"
    except OSError as error:
        failure = error.strerror or str(error)
    deaf = Watcher("stat")
    deaf.failure = failure
    return deaf
