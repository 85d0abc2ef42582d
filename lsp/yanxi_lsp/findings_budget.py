"""Keeps count of a project's findings, and chooses the files whose findings an editor is sent."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from yanxi.model.findings import SEVERITIES, Diagnostic, Severity
from yanxi_lsp.editor_diagnostics import MOST_IN_A_FILE

MOST_IN_UNOPENED_FILES = 1000


class _FileFindings(NamedTuple):
    worst: int
    age: int
    """Lower is newer. What the last edit broke must show, even among thousands of older findings."""
    path: str
    findings: tuple[Diagnostic, ...]


class FindingsBudget:
    def __init__(self) -> None:
        self.counts: Counter[Severity] = Counter()
        self.withheld: set[str] = set()
        """The files whose findings are not sent, since the limit is reached."""
        self._files: dict[str, _FileFindings] = {}
        self._size = 0
        self._age = 0

    def shown(self, path: str) -> tuple[Diagnostic, ...]:
        return self._files[path].findings if path in self._files and path not in self.withheld else ()

    def update(self, latest: Mapping[str, tuple[Diagnostic, ...]], opened: Collection[str]) -> set[str]:
        """Take in some files' findings. Returns the files for which `shown` may have changed."""
        self._age -= 1
        changed = {path for path, findings in latest.items() if self._replace(path, findings)}
        if not changed and self.withheld.isdisjoint(opened):
            return changed
        before = self.withheld
        self.withheld = self._without_room(opened)
        return changed | (before ^ self.withheld)

    def _replace(self, path: str, findings: tuple[Diagnostic, ...]) -> bool:
        before = self._files[path].findings if path in self._files else ()
        if findings == before:
            return False
        self.counts.subtract(finding.severity for finding in before)
        self.counts.update(finding.severity for finding in findings)
        self._size += _room_for(findings) - _room_for(before)
        if findings:
            worst = min(SEVERITIES.index(finding.severity) for finding in findings)
            self._files[path] = _FileFindings(worst, self._age, path, findings)
        else:
            del self._files[path]
        return True

    def _without_room(self, opened: Collection[str]) -> set[str]:
        if self._size <= MOST_IN_UNOPENED_FILES:
            return set()
        ranked = sorted(file for path, file in self._files.items() if path not in opened)
        room = MOST_IN_UNOPENED_FILES
        for index, file in enumerate(ranked):
            room -= _room_for(file.findings)
            if room < 0:
                return {file.path for file in ranked[index:]}
        return set()


def _room_for(findings: tuple[Diagnostic, ...]) -> int:
    return min(len(findings), MOST_IN_A_FILE)
