"""Which files and folders are passed over."""

import codecs
import os
from collections.abc import Iterable

from yanxi.model import paths
from yanxi.workspace.ignore_patterns import IgnorePatterns
from yanxi.workspace.reading import read_file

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
        self._exclude = IgnorePatterns(())
        self._by_folder: dict[str, IgnorePatterns] = {}

    def exclude(self, patterns: Iterable[str]) -> None:
        self._exclude = IgnorePatterns(pattern.encode(errors="replace") for pattern in patterns)

    def enter(self, folder: str, has_ignore_file: bool) -> None:
        """Read a folder's `.gitignore`, before anything in it is judged. Git follows no link to one."""
        self._by_folder.pop(folder, None)
        location = os.path.join(self._root, folder, IGNORE_FILE)
        if has_ignore_file and not os.path.islink(location):
            lines = read_file(location).data.removeprefix(codecs.BOM_UTF8).split(b"\n")
            self._by_folder[folder] = IgnorePatterns(line.removesuffix(b"\r") for line in lines)

    def skips(self, path: str, is_folder: bool) -> bool:
        # Yanxi's own files count whether or not a team keeps them in git.
        if path in _OWN_FOLDERS or paths.parent(path) in _OWN_FOLDERS:
            return is_folder and path not in _OWN_FOLDERS
        if is_folder and (path == paths.CARDS_FOLDER or paths.basename(path) in _NEVER_ENTERED):
            return True
        if self._exclude.verdict(path, is_folder):
            return True
        if not is_folder and paths.basename(path) == paths.CONTRACT_FILE:
            return False
        for folder in paths.upwards(paths.parent(path)) if self._by_folder else ():
            patterns = self._by_folder.get(folder)
            if (
                patterns
                and (verdict := patterns.verdict(paths.relative(path, folder), is_folder)) is not None
            ):
                return verdict
        return False
