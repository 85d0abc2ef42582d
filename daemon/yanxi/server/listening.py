"""Becoming the one daemon of an installation. It imports little, so that clients can queue at once."""

import contextlib
import os
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from yanxi.server import wire
from yanxi.workspace.home import private_folder

_SECONDS_TO_WAIT_FOR_A_PREDECESSOR = 15


class Listener(NamedTuple):
    socket: socket.socket
    secret: bytes | None
    """What a client must prove it knows, where the socket is not private by itself."""
    folder: str

    @property
    def can_be_found(self) -> bool:
        """False once the folder has been deleted, whether or not a successor has made it again."""
        try:
            return Path(self.folder, "pid").read_text() == str(os.getpid())
        except OSError:
            return False


@contextlib.contextmanager
def sole_listener(installation: str) -> Iterator[Listener | None]:
    """None where another daemon already answers. The lock is held until the block ends."""
    folder = private_folder("daemons", installation)
    os.chmod(folder, 0o700)
    lock = FileLock(os.path.join(folder, "lock"))
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_A_PREDECESSOR
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.02)
        except Timeout:
            if _answers(folder) or time.monotonic() > deadline:
                yield None
                return
    try:
        Path(folder, "pid").write_text(str(os.getpid()))
        yield _listen(folder)
    finally:
        lock.release()


def _answers(folder: str) -> bool:
    try:
        wire.dial(folder).close()
    except OSError:
        return False
    return True


def _listen(folder: str) -> Listener:
    if address := wire.unix_address(folder):
        Path(address).unlink(missing_ok=True)
        return Listener(socket.create_server(address, family=socket.AF_UNIX, backlog=128), None, folder)
    listener, secret = socket.create_server(("127.0.0.1", 0), backlog=128), os.urandom(wire.PROOF_BYTES)
    draft = Path(folder, "port.new")
    draft.write_bytes(listener.getsockname()[1].to_bytes(2) + secret)
    draft.replace(Path(folder, "port"))
    return Listener(listener, secret, folder)
