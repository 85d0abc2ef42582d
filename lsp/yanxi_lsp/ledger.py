"""Keeps count of a project's findings, and chooses the files whose findings an editor is sent."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from yanxi.model.findings import SEVERITIES, Diagnostic, Severity
from yanxi_lsp.editor_diagnostics import MOST_IN_A_FILE

MOST_IN_UNOPENED_FILES = 1000


class _File(NamedTuple):
    worst: int
    age: int
    """Lower is newer. What the last edit broke must show, even among thousands of older findings."""
    path: str
    found: tuple[Diagnostic, ...]


class Ledger:
    def __init__(self) -> None:
        self.counts: Counter[Severity] = Counter()
        self.withheld: set[str] = set()
        """The files that have findings, but no room."""
        self._files: dict[str, _File] = {}
        self._size = 0
        self._age = 0

    def shown(self, path: str) -> tuple[Diagnostic, ...]:
        return self._files[path].found if path in self._files and path not in self.withheld else ()

    def update(self, latest: Mapping[str, tuple[Diagnostic, ...]], opened: Collection[str]) -> set[str]:
        """Take in some files' findings. Gives the files for which `shown` may have changed."""
        self._age -= 1
        changed = {path for path, found in latest.items() if self._replace(path, found)}
        if not changed and self.withheld.isdisjoint(opened):
            return changed
        before, self.withheld = self.withheld, self._without_room(opened)
        return changed | (before ^ self.withheld)

    def _replace(self, path: str, found: tuple[Diagnostic, ...]) -> bool:
        before = self._files[path].found if path in self._files else ()
        if found == before:
            return False
        self.counts.subtract(each.severity for each in before)
        self.counts.update(each.severity for each in found)
        self._size += _room_for(found) - _room_for(before)
        if found:
            worst = min(SEVERITIES.index(each.severity) for each in found)
            self._files[path] = _File(worst, self._age, path, found)
        else:
            del self._files[path]
        return True

    def _without_room(self, opened: Collection[str]) -> set[str]:
        if self._size <= MOST_IN_UNOPENED_FILES:
            return set()
        ranked = sorted(file for path, file in self._files.items() if path not in opened)
        room = MOST_IN_UNOPENED_FILES
        for index, file in enumerate(ranked):
            room -= _room_for(file.found)
            if room < 0:
                return {file.path for file in ranked[index:]}
        return set()


def _room_for(found: tuple[Diagnostic, ...]) -> int:
    return min(len(found), MOST_IN_A_FILE)
