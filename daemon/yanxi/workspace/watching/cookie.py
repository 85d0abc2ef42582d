"""A file that is made and removed at once, to prove that the watcher hears this project."""

import os
import secrets

from yanxi.model import paths

SUFFIX = ".cookie.yanxi-tmp"


def cookie_folder(root: str) -> str:
    return paths.SETTINGS_FOLDER if os.path.isdir(os.path.join(root, paths.SETTINGS_FOLDER)) else ""


def drop_cookie(root: str) -> str:
    """Gives the cookie's project path. Raises `OSError` in a tree that cannot be written."""
    path = paths.join(cookie_folder(root), f".{secrets.token_hex(8)}{SUFFIX}")
    os.close(os.open(os.path.join(root, path), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    os.unlink(os.path.join(root, path))
    return path
