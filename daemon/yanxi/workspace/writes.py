"""Every write to a project: atomic, inside it, all or none, and never over a change made meanwhile."""

import contextlib
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from yanxi.model import paths
from yanxi.model.errors import UserError
from yanxi.workspace.home import project_state_folder

IGNORES_ITSELF = b"*\n"
_SECONDS_FOR_THE_LOCK = 30


class ConflictError(UserError):
    """A file changed between being read and being written."""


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
            self._seen[path] = self._on_disk(path)
        return self._wanted.get(path, self._seen[path])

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
        with _locked(self.root):
            path = ""
            try:
                for path, (old, new) in changed.items():
                    self._replace(path, old, new)
                    self._undo.append(partial(self._replace, path, new, old))
                for path, destination in self._moves:
                    self._make_folders(self.locate(destination).parent)
                    os.rename(self.locate(path), self.locate(destination))
                    self._undo.append(partial(os.rename, self.locate(destination), self.locate(path)))
            except BaseException as error:
                self.roll_back()
                if isinstance(error, OSError):
                    raise UserError(
                        f"cannot write {path}: {error.strerror or error}; nothing was changed"
                    ) from error
                raise
        self._seen |= self._wanted
        self._wanted, self._moves = {}, []
        return list(changed)

    def roll_back(self) -> None:
        """Undo all that this transaction has committed, except where a file has been edited since."""
        while self._undo:
            with contextlib.suppress(OSError, ConflictError):
                self._undo.pop()()

    def locate(self, path: str) -> Path:
        """The real file behind a project path, which no `..` or link may lead out of the project."""
        location = Path(os.path.realpath(self.root / path)) if "\0" not in path else self.root
        if self.root not in location.parents or ".git" in location.relative_to(self.root).parts:
            raise UserError(f"refusing to touch `{path}`, which is outside the project or inside .git")
        return location

    def _trash_path(self, path: str) -> str:
        if self.read(f"{paths.TRASH_FOLDER}/.gitignore") is None:
            self.write(f"{paths.TRASH_FOLDER}/.gitignore", IGNORES_ITSELF)
        return f"{self._trash}/{path}"

    def _on_disk(self, path: str) -> bytes | None:
        location = self.locate(path)
        if not location.exists():
            return None
        if not location.is_file():
            raise UserError(f"`{path}` is not a regular file")
        try:
            return location.read_bytes()
        except OSError as error:
            raise UserError(f"cannot read {path}: {error.strerror}") from error

    def _replace(self, path: str, old: bytes | None, new: bytes | None) -> None:
        location = self.locate(path)
        draft = location.with_name(f".{secrets.token_hex(6)}.yanxi-tmp")
        try:
            if new is not None:
                self._make_folders(location.parent)
                with open(draft, "xb") as file:
                    file.write(new)
                    # Cards can be made again; anything else must survive a power cut.
                    if not paths.is_within(path, paths.CARDS_FOLDER):
                        file.flush()
                        os.fsync(file.fileno())
                if old is not None and location.exists():
                    shutil.copymode(location, draft)
            if self._on_disk(path) != old:
                raise ConflictError(
                    f"{path} changed while Yanxi was working on it; nothing was changed, so try again"
                )
            if new is None:
                location.unlink()
            else:
                os.replace(draft, location)
        finally:
            with contextlib.suppress(OSError):
                draft.unlink()

    def _make_folders(self, folder: Path) -> None:
        for absent in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
            absent.mkdir()
            self._undo.append(absent.rmdir)


@contextlib.contextmanager
def _locked(root: Path) -> Iterator[None]:
    try:
        with FileLock(Path(project_state_folder(root), "write.lock"), timeout=_SECONDS_FOR_THE_LOCK):
            yield
    except Timeout:
        raise UserError(f"another Yanxi has been writing to {root} for {_SECONDS_FOR_THE_LOCK} s") from None
