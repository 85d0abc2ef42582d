"""Connects a thin client to the daemon, and starts the daemon if none runs. Standard library only."""

import _socket
import sys
import time

from yanxi.server import wire
from yanxi.workspace.home.locations import installation, own_python, private_folder

_SECONDS_TO_START = 30
_NO_WINDOW = 0x08000000
_OWN_GROUP = 0x00000200
_OUT_OF_THE_JOB = 0x01000000
# A job may forbid its processes to leave it.
_WINDOWS_FLAGS = (_NO_WINDOW | _OWN_GROUP | _OUT_OF_THE_JOB, _NO_WINDOW | _OWN_GROUP)


def connect(start: bool = True) -> _socket.socket | None:
    """None if no daemon runs, and `start` is false or starting one failed."""
    folder = wire.daemon_folder(installation())
    try:
        return wire.dial_bare(folder)
    except OSError:
        return _start(folder) if start else None


def _start(folder: str) -> _socket.socket | None:
    import subprocess

    command, environment = own_python("yanxi.cli.daemon_process")
    # It must share no pipe, terminal, process group or job with whatever happened to start it.
    flags_to_try = _WINDOWS_FLAGS if sys.platform == "win32" else (0,)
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
        has_ended = child.poll() is not None
        try:
            return wire.dial_bare(folder)
        except OSError:
            if has_ended:
                break
            time.sleep(0.004)
    return None
