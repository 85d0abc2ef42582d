"""The client's end of a command: its output streams. Standard library only."""

import os
import sys

from yanxi.server import wire


class Terminal:
    def __init__(self) -> None:
        self.columns = (os.get_terminal_size(sys.stdout.fileno()).columns or 80) if sys.stdout.isatty() else 0
        self._shows_progress = False

    def receive(self, channel: bytes, text: str) -> None:
        if self._shows_progress:
            self._write(wire.ERROR, "\r\x1b[K")
            self._shows_progress = False
        if channel in (wire.OUTPUT, wire.ERROR):
            self._write(channel, text)
        elif channel == wire.PROGRESS and text and sys.stderr.isatty():
            self._write(wire.ERROR, text)
            self._shows_progress = True

    def _write(self, channel: bytes, text: str) -> None:
        stream = sys.stdout if channel == wire.OUTPUT else sys.stderr
        stream.buffer.write(text.encode(errors="replace"))
        stream.flush()
