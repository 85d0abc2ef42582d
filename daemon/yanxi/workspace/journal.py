"""A project's write lock, and the record of what its holder is about to do. Both are in the Yanxi home.

The record is removed before the lock is let go. Whoever takes the lock and finds one therefore knows that its
writer died, and undoes that work.
"""

import contextlib
import errno
import json
import logging
import posixpath
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from yanxi.model import paths
from yanxi.model.errors import UserError, listed
from yanxi.workspace import git, saves
from yanxi.workspace.home import project_state_folder
from yanxi.workspace.operations import Move, Operation, Write
from yanxi.workspace.reading import read_file
from yanxi.workspace.state_files import replace_file, writing_in_the_home
from yanxi.workspace.swapping import patiently

_PASSING_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
_MOST_PATHS_LOGGED = 20
_log = logging.getLogger(__name__)


class _Record(msgspec.Struct, frozen=True):
    operations: tuple[Operation, ...] = ()
    removed_from_git: frozenset[str] = frozenset()
    """The files and folders that they take away and that git's index then held."""


class Journal:
    def __init__(self, root: Path) -> None:
        with writing_in_the_home():
            folder = Path(project_state_folder(root))
        self.file = folder / "journal.json"
        self.applied: list[Operation] = []
        """By this holder of the lock. The record also has what was only intended."""
        self._root = root
        self._lock = FileLock(folder / "write.lock")
        self._intended = _Record()

    @contextlib.contextmanager
    def locked(self, seconds: float) -> Iterator[None]:
        """All that is applied within the outermost block stands or falls together."""
        if self._lock.is_locked:
            yield
            return
        with writing_in_the_home():
            try:
                self._lock.acquire(seconds, poll_interval=0.005)
            except Timeout:
                raise UserError(f"another Yanxi has been writing to {self._root} for {seconds} s") from None
        try:
            self._undo_interrupted()
            try:
                yield
            except BaseException:
                self.roll_back()
                raise
            self._forget()
        finally:
            self._lock.release()

    def intend(self, operations: Sequence[Operation]) -> None:
        """Call it before any of them touches the disk."""
        removed = {each.path for each in operations if _removes(each)}
        record = _Record(
            (*self._intended.operations, *operations),
            self._intended.removed_from_git | _in_the_index(self._root, removed),
        )
        with writing_in_the_home():
            # Python's own JSON can hold a file name that is not UTF-8.
            replace_file(self.file, json.dumps(msgspec.to_builtins(record)).encode())
        self._intended = record

    def roll_back(self) -> bool:
        """Undo what has been applied, except where a file has been edited since. True if all was."""
        applied, self.applied = self.applied, []
        try:
            left = _undo(self._root, applied)
        except OSError:
            # The record stays, for whoever takes the lock once there is room.
            self._intended = _Record()
            return False
        self._forget()
        return not left

    def _forget(self) -> None:
        if self._intended.operations:
            with writing_in_the_home():
                patiently(lambda: self.file.unlink(missing_ok=True))
        self._intended, self.applied = _Record(), []

    def _undo_interrupted(self) -> None:
        try:
            record = msgspec.convert(json.loads(self.file.read_bytes()), _Record)
        except FileNotFoundError:
            return
        except (ValueError, msgspec.ValidationError) as error:
            _log.warning("The record of an interrupted write to %s is damaged: %s", self._root, error)
            record = _Record()
        try:
            left = _undo(self._root, record.operations, _accepted_into_git(self._root, record))
            self.file.unlink()
        except OSError as error:
            raise UserError(f"cannot undo an interrupted write to {self._root}: {error.strerror}") from error
        kept = f", but for what was edited or staged since: {listed(left, _MOST_PATHS_LOGGED)}" * bool(left)
        _log.warning("Undid an interrupted write to %s%s", self._root, kept)


def _undo(root: Path, operations: Sequence[Operation], accepted: Collection[str] = ()) -> list[str]:
    """Gives the paths that stay as they are. Raises `OSError` where a later try may do better."""
    is_undone: dict[str, bool] = {}
    latest_first = reversed(operations)
    # The trash comes last, since it may hold the only copy of what a file that stays used to be.
    for operation in sorted(latest_first, key=_concerns_the_trash):
        is_needed = paths.is_within(operation.path, paths.TRASH_FOLDER) and not all(is_undone.values())
        try:
            stays = is_needed or operation.path in accepted
            is_undone[operation.path] = not stays and operation.undo(root)
        except (OSError, UserError) as error:
            if getattr(error, "errno", None) in _PASSING_FAULTS:
                raise
            is_undone[operation.path] = False
        if isinstance(operation, Write):
            operation.discard_draft(root)
    return [path for path in is_undone if not is_undone[path]]


def _concerns_the_trash(operation: Operation) -> bool:
    return operation.path == paths.SETTINGS_FOLDER or paths.is_within(operation.path, paths.TRASH_FOLDER)


def _removes(operation: Operation) -> bool:
    return isinstance(operation, Move) or (isinstance(operation, Write) and operation.new is None)


def _accepted_into_git(root: Path, record: _Record) -> set[str]:
    """Days may have passed, and what someone has staged, committed or checked out is theirs."""
    originals = {each.path: each.old for each in reversed(record.operations) if isinstance(each, Write)}
    tracked = _in_the_index(root, originals.keys() | record.removed_from_git)
    written = {
        path for path in tracked & originals.keys() if read_file(str(root / path)).data != originals[path]
    }
    return (written - saves.differing_from_index(root, written)) | (record.removed_from_git - tracked)


def _in_the_index(root: Path, wanted: set[str]) -> set[str]:
    """Those of some paths at or below which git tracks a file."""
    files = git.tracked_files(root, posixpath.commonpath(list(wanted))) if wanted else set()
    return wanted & files.union(*map(paths.upwards, set(map(paths.parent, files))))
