"""A cookie is a file that is created and deleted at once. Its event proves that a watcher is up to date."""

import contextlib
import os
import secrets
from pathlib import Path

from yanxi.model import paths
from yanxi.workspace.writing.swapping import TEMPORARY_SUFFIX

_SUFFIX = f".cookie{TEMPORARY_SUFFIX}"


def cookie_folder(root: str) -> str:
    return paths.SETTINGS_FOLDER if os.path.isdir(os.path.join(root, paths.SETTINGS_FOLDER)) else ""


def drop_cookie(root: str) -> str:
    """Returns the cookie's project path. Raises `OSError` in a tree that cannot be written."""
    path = paths.join(cookie_folder(root), f".{secrets.token_hex(8)}{_SUFFIX}")
    os.close(os.open(os.path.join(root, path), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    # Another Yanxi may have deleted it.
    Path(root, path).unlink(missing_ok=True)
    return path


def sweep_cookies(root: str) -> None:
    """A Yanxi that was killed may have left one."""
    for folder in {"", cookie_folder(root)}:
        with contextlib.suppress(OSError):
            for cookie in Path(root, folder).glob(f".*{_SUFFIX}"):
                cookie.unlink()


def cannot_write(error: OSError) -> str:
    return f"no cookie file can be written ({error.strerror})"
