"""What passes between a thin client and the daemon. Standard library only.

A client sends one line of JSON, the greeting. After it, `lsp` and `mcp` speak their own protocols, and a
command is answered in frames: a channel byte, a four-byte length, and UTF-8 text.
"""

import os
import socket

from yanxi.workspace.home import home

OUTPUT = b"o"
ERROR = b"e"
PROGRESS = b"p"
COMMITTED = b"c"
"""The command may now change things, so it must not be repeated if the daemon dies."""
EXIT = b"x"

HEADER_BYTES = 5
PROOF_BYTES = 32
LONGEST_MESSAGE_BYTES = 32 << 20

# The shortest limit of any platform is macOS's 104.
_LONGEST_SOCKET_PATH = 100


def daemon_folder(installation: str) -> str:
    return os.path.join(home(), "daemons", installation)


def log_path() -> str:
    return os.path.join(home(), "daemon.log")


def unix_address(folder: str) -> str | None:
    """None where the daemon listens on loopback TCP instead: on Windows, and under a very long home."""
    path = os.path.join(folder, "socket")
    return path if hasattr(socket, "AF_UNIX") and len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH else None


def frame(channel: bytes, text: str) -> bytes:
    payload = text.encode(errors="replace")
    return channel + len(payload).to_bytes(HEADER_BYTES - 1) + payload


def proof(secret: bytes, role: bytes, challenge: bytes) -> bytes:
    import hmac

    return hmac.digest(secret, role + challenge, "sha256")


def dial(folder: str) -> socket.socket:
    """Connect to a running daemon. Raises `OSError` where there is none."""
    if address := unix_address(folder):
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.connect(address)
        except OSError:
            connection.close()
            raise
        return connection
    with open(os.path.join(folder, "port"), "rb") as file:
        port, secret = int.from_bytes(file.read(2)), file.read()
    connection = socket.create_connection(("127.0.0.1", port), timeout=20)
    try:
        _prove_each_other(connection, secret)
    except OSError:
        connection.close()
        raise
    connection.settimeout(None)
    return connection


def _prove_each_other(connection: socket.socket, secret: bytes) -> None:
    """Any local process could hold a dead daemon's port, so nothing is sent until it proves itself."""
    from hmac import compare_digest

    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    challenge = os.urandom(PROOF_BYTES)
    connection.sendall(challenge)
    with connection.makefile("rb") as replies:
        reply = replies.read(2 * PROOF_BYTES)
    if not compare_digest(reply[:PROOF_BYTES], proof(secret, b"daemon", challenge)):
        raise ConnectionError("the port is held by something that is not this user's daemon")
    connection.sendall(proof(secret, b"client", reply[PROOF_BYTES:]))
