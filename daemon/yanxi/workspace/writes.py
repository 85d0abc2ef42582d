"""Every write to a project: atomic, inside it, all or none, and never over a change made meanwhile."""

import contextlib
import os
import secrets
import stat
import time
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain, takewhile
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from yanxi.model import paths
from yanxi.model.errors import UserError
from yanxi.workspace.home import project_state_folder
from yanxi.workspace.swapping import put_in_place

_Result = TypeVar("_Result")

IGNORES_ITSELF = b"*\n"
_SECONDS_FOR_THE_LOCK = 30
_MOST_ATTEMPTS = 5


class ConflictError(UserError):
    """A file changed between being read and being written."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while Yanxi was working on it; nothing was changed, so try again")


class Transaction:
    """Gathers changes, and makes them on `commit`. Each file is remembered as it was when first named."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._seen: dict[str, bytes | None] = {}
        self._wanted: dict[str, bytes | None] = {}
        self._moves: list[tuple[str, str]] = []
        self._undo: list[Callable[[], object]] = []
        self._trash = f"{paths.TRASH_FOLDER}/{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"

    def read(self, path: str) -> bytes | None:
        """The file as this transaction would leave it; None if it would not exist."""
        if path not in self._seen:
            self._seen[path] = _on_disk(path, self.locate(path))
        return self._wanted.get(path, self._seen[path])

    def read_text(self, path: str) -> str:
        """With its BOM and line ends, so that it can be written back as it was; "" if there is no file."""
        try:
            return (self.read(path) or b"").decode()
        except UnicodeDecodeError as error:
            raise UserError(f"{path} is not UTF-8 at byte {error.start}; save it as UTF-8") from None

    def write(self, path: str, content: bytes | None) -> None:
        """None deletes the file."""
        self.read(path)
        self._wanted[path] = content

    def copy_to_trash(self, path: str) -> str:
        """Keep the file as it is now. Gives the copy's path."""
        self.write(self._trash_path(path), self.read(path))
        return self._trash_path(path)

    def move_to_trash(self, folder: str) -> str:
        """Move a whole folder away, after the files are written. Gives its new path."""
        self._moves.append((folder, self._trash_path(folder)))
        return self._trash_path(folder)

    @property
    def changed(self) -> dict[str, tuple[bytes | None, bytes | None]]:
        """Each file that would differ, before and after."""
        return {
            path: (self._seen[path], new) for path, new in self._wanted.items() if new != self._seen[path]
        }

    def commit(self) -> list[str]:
        """Gives the paths that changed. A transaction may go on, and commit again."""
        changed = self.changed
        if not changed and not self._moves:
            return []
        with self.locked():
            path = ""
            try:
                with contextlib.ExitStack() as drafts:
                    # All that needs room on the disk comes first, so that a full one has nothing to undo.
                    ready = {}
                    for path, (_, new) in changed.items():
                        mode = _mode(location := self.locate(path))
                        ready[path] = drafts.enter_context(self._draft(path, location, new, mode)), mode
                    for path, (old, new) in changed.items():
                        draft, mode = ready[path]
                        self._replace(path, old, draft)
                        self._undo.append(partial(self._restore, path, new, old, mode))
                for path, destination in self._moves:
                    self._make_folders(self.locate(destination).parent)
                    os.rename(self.locate(path), self.locate(destination))
                    self._undo.append(partial(os.rename, self.locate(destination), self.locate(path)))
            except BaseException as error:
                outcome = "nothing was changed" if self.roll_back() else "some files could not be put back"
                if isinstance(error, OSError):
                    raise UserError(f"cannot write {path}: {error.strerror or error}; {outcome}") from error
                raise
        self._seen |= self._wanted
        self._wanted, self._moves = {}, []
        return list(changed)

    def roll_back(self) -> bool:
        """Undo all that has been committed, except where a file has been edited since. True if all was."""
        is_whole = True
        while self._undo:
            try:
                self._undo.pop()()
            except (OSError, UserError):
                is_whole = False
        return is_whole

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other Yanxi from writing. Take a workspace's lock before this one, never within it."""
        try:
            with self._lock.acquire(_SECONDS_FOR_THE_LOCK, poll_interval=0.005):
                yield
        except Timeout:
            raise UserError(
                f"another Yanxi has been writing to {self.root} for {_SECONDS_FOR_THE_LOCK} s"
            ) from None

    def locate(self, path: str) -> Path:
        """The real file behind a project path, which no `..` or link may lead out of the project."""
        location = Path(os.path.realpath(self.root / path)) if "\0" not in path else self.root
        parts = location.relative_to(self.root).parts if self.root in location.parents else ()
        if not parts or ".git" in map(str.lower, parts):
            raise UserError(f"refusing to touch `{path}`, which is outside the project or inside .git")
        return location

    @cached_property
    def _lock(self) -> FileLock:
        return FileLock(Path(project_state_folder(self.root), "write.lock"))

    def _trash_path(self, path: str) -> str:
        if self.read(f"{paths.TRASH_FOLDER}/.gitignore") is None:
            self.write(f"{paths.TRASH_FOLDER}/.gitignore", IGNORES_ITSELF)
        return f"{self._trash}/{path}"

    @contextlib.contextmanager
    def _draft(
        self, path: str, location: Path, content: bytes | None, mode: int | None
    ) -> Iterator[Path | None]:
        if content is None:
            yield None
            return
        draft = location.with_name(f".{secrets.token_hex(6)}.yanxi-tmp")
        try:
            self._make_folders(draft.parent)
            with open(draft, "xb") as file:
                if mode is not None:
                    draft.chmod(mode)
                file.write(content)
                # Cards can be made again; anything else must survive a power cut.
                if not paths.is_within(path, paths.CARDS_FOLDER):
                    file.flush()
                    os.fsync(file.fileno())
            yield draft
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()

    def _replace(self, path: str, old: bytes | None, draft: Path | None) -> None:
        location = self.locate(path)
        if _on_disk(path, location) != old or (draft and not put_in_place(draft, location, old)):
            raise ConflictError(path)
        if draft is None:
            location.unlink()

    def _restore(self, path: str, present: bytes | None, former: bytes | None, mode: int | None) -> None:
        with self._draft(path, self.locate(path), former, mode) as draft:
            self._replace(path, present, draft)

    def _make_folders(self, folder: Path) -> None:
        for absent in reversed([*takewhile(lambda each: not each.exists(), chain([folder], folder.parents))]):
            absent.mkdir()
            self._undo.append(absent.rmdir)


def transact(root: Path, stage: Callable[[Transaction], _Result]) -> _Result:
    """Stage and commit with no other Yanxi in between; again, if an editor saved one of the files."""

    def attempt() -> _Result:
        transaction = Transaction(root)
        with transaction.locked():
            result = stage(transaction)
            transaction.commit()
        return result

    for _ in range(_MOST_ATTEMPTS - 1):
        with contextlib.suppress(ConflictError):
            return attempt()
    return attempt()


def _on_disk(path: str, location: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(location.stat().st_mode):
            raise UserError(f"`{path}` is not a regular file")
        return location.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UserError(f"cannot read {path[:200]}: {error.strerror}") from error


def _mode(location: Path) -> int | None:
    """The permissions that a replacement must keep. A rename would override a read-only file."""
    try:
        mode = stat.S_IMODE(location.stat().st_mode)
    except FileNotFoundError:
        return None
    if not mode & 0o222:
        raise PermissionError("it is read-only")
    return mode
