"""Connects a thin client to the daemon, and starts the daemon if none runs. Standard library only."""

import _socket  # Quicker to import than `socket`, and every command pays for this import.
import sys
import time

from yanxi.server import wire
from yanxi.workspace.home.locations import installation, own_python, private_folder

_SECONDS_TO_START = 30
_SECONDS_BETWEEN_ATTEMPTS = 0.004

# Windows' process creation flags. `subprocess` has them too, but is imported only to start a daemon.
_CREATE_NO_WINDOW = 0x08000000
_CREATE_NEW_PROCESS_GROUP = 0x00000200
_CREATE_BREAKAWAY_FROM_JOB = 0x01000000
# A job object may forbid its processes to break away, so the second attempt does not ask to.
_WINDOWS_FLAGS_TO_TRY = (
    _CREATE_NO_WINDOW | _CREATE_NEW_PROCESS_GROUP | _CREATE_BREAKAWAY_FROM_JOB,
    _CREATE_NO_WINDOW | _CREATE_NEW_PROCESS_GROUP,
)


def connect(start: bool = True) -> _socket.socket | None:
    """None if no daemon runs, and `start` is false or starting one failed."""
    folder = wire.daemon_folder(installation())
    try:
        return wire.dial_bare(folder)
    except OSError:
        return _start_and_connect(folder) if start else None


def _start_and_connect(folder: str) -> _socket.socket | None:
    """Start a daemon, and connect as soon as it listens."""
    import subprocess

    command, environment = own_python("yanxi.cli.daemon_process")
    # It must share no pipe, terminal, process group or job with whatever happened to start it.
    flags_to_try = _WINDOWS_FLAGS_TO_TRY if sys.platform == "win32" else (0,)
    for flags in flags_to_try:
        try:
            child = subprocess.Popen(
                command,
                cwd=private_folder(),
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=flags,
            )
            break
        except OSError:
            continue
    else:
        return None
    deadline = time.monotonic() + _SECONDS_TO_START
    while time.monotonic() < deadline:
        # Polled before connecting: a child that lost the race to another daemon exits, and that one answers.
        has_ended = child.poll() is not None
        try:
            return wire.dial_bare(folder)
        except OSError:
            if has_ended:
                break
            time.sleep(_SECONDS_BETWEEN_ATTEMPTS)
    return None
