"""Which files and folders are passed over."""

import contextlib
import os
import re
from collections.abc import Iterable

from pathspec import GitIgnoreSpec

from yanxi.model import paths

IGNORE_FILE = ".gitignore"
FOREIGN_FOLDER_MARKS = frozenset({".git", "pyvenv.cfg", "conda-meta"})
"""Entries that make a folder a nested checkout or an environment."""

_UNLISTED = frozenset({".git", ".hg", ".svn", "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"})
_NEVER_ENTERED = frozenset({"node_modules", "site-packages"})
_OWN_FOLDERS = (paths.SETTINGS_FOLDER, paths.TEMPLATES_FOLDER, paths.SNAPSHOTS_FOLDER, paths.MEMORY_FOLDER)


def is_noise(name: str) -> bool:
    """Whether an entry is left out of listings, so that its coming and going costs nothing."""
    return name in _UNLISTED or name.endswith(("~", ".swp", ".swx", ".yanxi-tmp")) or name.startswith(".#")


class Ignoring:
    """The project's `.gitignore` files and its `exclude` setting."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._exclude = _compiled(())
        self._specs: dict[str, GitIgnoreSpec] = {}

    def exclude(self, patterns: Iterable[str]) -> None:
        self._exclude = _compiled(patterns)

    def enter(self, folder: str, has_ignore_file: bool) -> None:
        """Read a folder's `.gitignore`, before anything in the folder is judged."""
        self._specs.pop(folder, None)
        path = os.path.join(self._root, folder, IGNORE_FILE)
        if has_ignore_file and os.path.isfile(path):
            # It may be unreadable, or gone again in the middle of a checkout.
            with contextlib.suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as file:
                self._specs[folder] = _compiled(file.read().split("\n"))

    def skips(self, path: str, is_folder: bool) -> bool:
        # Yanxi's own files count whether or not a team keeps them in git.
        if path in _OWN_FOLDERS or paths.parent(path) in _OWN_FOLDERS:
            return is_folder and path not in _OWN_FOLDERS
        if is_folder and (path == paths.CARDS_FOLDER or paths.basename(path) in _NEVER_ENTERED):
            return True
        spelt = path + "/" * is_folder
        if self._exclude.patterns and self._exclude.match_file(spelt):
            return True
        if not is_folder and paths.basename(path) == paths.CONTRACT_FILE:
            return False
        for folder in paths.upwards(paths.parent(path)) if self._specs else ():
            spec = self._specs.get(folder)
            if spec and (verdict := spec.check_file(paths.relative(spelt, folder)).include) is not None:
                return verdict
        return False


def _compiled(lines: Iterable[str]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, lines), backend="simple")


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        return bool(line.strip()) and bool(GitIgnoreSpec.from_lines([line], backend="simple").patterns)
    except (ValueError, re.error):
        return False
