"""What one agent's conversation has been told, and which errors it caused. It outlives any daemon."""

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


class Account(msgspec.Struct):
    """A conversation's dealings with the errors of one project."""

    seen: list[Diagnostic] = []
    """As they were at the last event."""
    heard: list[Diagnostic] = []
    """As they were when the agent was last told."""
    caused: list[Diagnostic] = []
    """Those still there that appeared during one of its tool calls."""
    excused: list[Diagnostic] = []
    """Those that were there before it came, or that have blocked it once."""

    def observe(self, errors: list[Diagnostic], is_own_doing: bool) -> None:
        appeared = absent_from(self.seen, errors) if is_own_doing else []
        self.caused, self.seen = _among(self.caused + appeared, errors), errors

    def take_unheard(self) -> list[Diagnostic]:
        unheard, self.heard = absent_from(self.heard, self.seen), self.seen
        return unheard

    def take_blocking(self) -> list[Diagnostic]:
        blocking = _among(self.caused, absent_from(self.excused, self.seen))
        self.excused = self.excused + blocking
        return blocking


class Conversation(msgspec.Struct):
    accounts: dict[str, Account] = {}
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
            before, record = "", Conversation()
            _forget_old(path.parent)
        yield record
        if (after := json.dumps(msgspec.to_builtins(record))) != before:
            replace_file(path, after.encode())


def errors_among(found: Sequence[Diagnostic]) -> list[Diagnostic]:
    """Without their details, and without text from a test run, since an account is stored."""
    errors = (without_run_time_text(finding) for finding in found if finding.severity == "error")
    return [msgspec.structs.replace(error, related=(), data=None) for error in errors]


def _among(known: list[Diagnostic], found: list[Diagnostic]) -> list[Diagnostic]:
    unknown = {id(each) for each in absent_from(known, found)}
    return [each for each in found if id(each) not in unknown]


def _forget_old(folder: Path) -> None:
    for path in folder.iterdir():
        with contextlib.suppress(OSError):
            if not path.suffix and path.stat().st_mtime < time.time() - _SECONDS_KEPT:
                path.unlink()
                path.with_suffix(".lock").unlink()
