"""Records which errors an agent has been shown and which it caused, for `yanxi hook`.

The record is a file for each conversation in the Yanxi home, so it survives a restart of the daemon.
"""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
from filelock import FileLock

from yanxi.model.findings import Diagnostic
from yanxi.tools.checking.finding_selection import absent_from
from yanxi.tools.checking.run_time_text import without_run_time_text
from yanxi.workspace.home.locations import private_folder
from yanxi.workspace.home.state_files import replace_file

_SECONDS_KEPT = 14 * 24 * 3600
_TOLD_WARNINGS = ("name-removed", "await-missing", "string-reference", "import-cycle", "source-unparsed")


class ReportedErrors(msgspec.Struct):
    """Errors of one project that this agent has been shown or has caused.

    `seen` and `heard` also hold the warnings that are worth telling. A warning never blocks.
    """

    seen: list[Diagnostic] = []
    """The errors at the last hook event."""
    heard: list[Diagnostic] = []
    """The errors when the agent was last shown any."""
    caused: list[Diagnostic] = []
    """The remaining errors that appeared during one of its tool calls."""
    excused: list[Diagnostic] = []
    """The errors that do not block it: they are older than the conversation, or have blocked it once."""

    def observe(self, findings: list[Diagnostic], is_caused_by_agent: bool) -> None:
        errors = [finding for finding in findings if finding.severity == "error"]
        appeared = absent_from(self.seen, errors) if is_caused_by_agent else []
        self.caused = _also_in(self.caused + appeared, errors)
        self.seen = findings

    def take_unreported(self) -> list[Diagnostic]:
        unreported = absent_from(self.heard, self.seen)
        self.heard = self.seen
        return unreported

    def take_blocking(self) -> list[Diagnostic]:
        blocking = _also_in(self.caused, absent_from(self.excused, self.seen))
        self.excused = self.excused + blocking
        return blocking


class Conversation(msgspec.Struct):
    accounts: dict[str, ReportedErrors] = {}
    """By project root."""
    leases: list[str] = []
    """The identifiers of the write leases that it was granted."""


@contextlib.contextmanager
def conversation(identifier: str) -> Iterator[Conversation]:
    """Locked against the hooks of parallel tool calls, and saved afterwards. A damaged record starts anew."""
    path = Path(private_folder("conversations"), sha256(ascii(identifier).encode()).hexdigest()[:24])
    with FileLock(path.with_suffix(".lock")).acquire(poll_interval=0.002):
        # The standard `json` can carry a file name that is not UTF-8.
        try:
            record = msgspec.convert(json.loads(before := path.read_text()), Conversation)
        except (FileNotFoundError, ValueError, msgspec.ValidationError):
            before = ""
            record = Conversation()
            _delete_old_records(path.parent)
        yield record
        if (after := json.dumps(msgspec.to_builtins(record))) != before:
            replace_file(path, after.encode())


def worth_telling(findings: Sequence[Diagnostic]) -> list[Diagnostic]:
    """The errors, and the warnings that an edit has probably broken something.

    They come without their details, and without text from a test run, since they will be stored.
    """
    chosen = (
        without_run_time_text(finding)
        for finding in findings
        if finding.severity == "error" or (finding.severity == "warning" and finding.code in _TOLD_WARNINGS)
    )
    return [msgspec.structs.replace(finding, related=(), data=None) for finding in chosen]


def _also_in(known: list[Diagnostic], findings: list[Diagnostic]) -> list[Diagnostic]:
    unknown = {id(finding) for finding in absent_from(known, findings)}
    return [finding for finding in findings if id(finding) not in unknown]


def _delete_old_records(folder: Path) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if not path.suffix and path.stat().st_mtime < time.time() - _SECONDS_KEPT:
                path.unlink()
                path.with_suffix(".lock").unlink()
