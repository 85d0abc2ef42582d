"""Reaches the daemon, starting it if need be. Standard library only."""

import json
import os
import socket
import sys
import time

from yanxi.server import wire
from yanxi.workspace.home import installation, own_python, private_folder

_SECONDS_TO_START = 30


def connect(start: bool = True) -> socket.socket | None:
    """None where no daemon runs and none could be, or was to be, started."""
    folder = wire.daemon_folder(installation())
    try:
        return wire.dial(folder)
    except OSError:
        return _start(folder) if start else None


def greet(connection: socket.socket, kind: str, folder: str, **details: object) -> None:
    greeting = {"kind": kind, "folder": folder, "environment": dict(os.environ), **details}
    connection.sendall(json.dumps(greeting).encode() + b"\n")


def open_protocol(kind: str, folder: str, use_daemon: bool, **details: object) -> socket.socket:
    """A greeted connection for `lsp` or `mcp`: to the daemon, or else to the same server in this process."""
    connection = connect() if use_daemon else None
    if connection is None:
        from yanxi.cli.in_process import serve_in_thread

        connection = serve_in_thread()
    greet(connection, kind, folder, **details)
    return connection


def _start(folder: str) -> socket.socket | None:
    import subprocess

    command, environment = own_python("yanxi.cli.daemon_process")
    # It must share no pipe, terminal or process group with whatever happened to start it.
    detached = 0x08000200 if sys.platform == "win32" else 0  # CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP
    try:
        child = subprocess.Popen(
            command,
            cwd=private_folder(),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=detached,
        )
    except OSError:
        return None
    deadline = time.monotonic() + _SECONDS_TO_START
    while time.monotonic() < deadline:
        has_ended = child.poll() is not None
        try:
            return wire.dial(folder)
        except OSError:
            if has_ended:
                break
            time.sleep(0.004)
    return None
