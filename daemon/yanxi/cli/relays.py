"""`yanxi lsp` and `yanxi mcp`: they carry bytes between stdio and the daemon. Standard library only."""

import contextlib
import os
import socket
import sys
import threading

from yanxi.cli.connecting import connect
from yanxi.server import wire

# Editors' client libraries add `--stdio` and `--clientProcessId` on their own.
_IGNORED_OPTIONS = ("--debug", "--no-daemon", "--stdio", "--clientProcessId")


def relay(arguments: list[str], use_daemon: bool) -> int:
    folder = os.getcwd()
    kind = ""
    read_only = False
    words = iter(arguments)
    for word in words:
        if word.startswith("-C"):
            folder = os.path.abspath(word[2:] or next(words, ""))
        elif word in ("lsp", "mcp") and not kind:
            kind = word
        elif word == "--read-only" and kind == "mcp":
            read_only = True
        elif not word.startswith(_IGNORED_OPTIONS):
            raise ValueError(f"unrecognized argument: {word}")
    if not os.path.isdir(folder):
        raise ValueError(f"{folder} is not a folder")
    if kind == "lsp":
        return _relay_editor(_open_protocol(kind, folder, use_daemon))
    from yanxi.cli.mcp_relay import McpRelay
    from yanxi.server.manifest import read_manifest

    manifest = read_manifest(read_only)
    return McpRelay(lambda: _open_protocol(kind, folder, use_daemon, read_only=read_only), manifest).run()


def _open_protocol(kind: str, folder: str, use_daemon: bool, **details: object) -> socket.socket:
    """Connects to the daemon, or else to a server in this process, and sends the greeting."""
    if use_daemon and (bare := connect()):
        connection = wire.with_files(bare)
    else:
        from yanxi.cli.in_process import serve_in_thread

        connection = serve_in_thread()
    connection.sendall(wire.greeting(kind, folder, **details))
    return connection


def _relay_editor(connection: socket.socket) -> int:
    """It ends when either side does. An editor restarts a server that fails, and sends its buffers again."""
    editor_exited = threading.Event()

    def forward_stdin() -> None:
        with contextlib.suppress(OSError):
            while data := os.read(sys.stdin.fileno(), 1 << 16):
                if b'"exit"' in data[-200:]:
                    editor_exited.set()
                connection.sendall(data)
            editor_exited.set()
            connection.shutdown(socket.SHUT_WR)

    threading.Thread(target=forward_stdin, daemon=True).start()
    with contextlib.suppress(ConnectionError):
        while data := connection.recv(1 << 16):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    return 0 if editor_exited.is_set() else 1
