"""Writes a command's output frames to the client's stdout and stderr. Standard library only."""

import os
import sys

from yanxi.server import wire

_OBEY_ESCAPE_CODES = 0x0004


class Terminal:
    def __init__(self) -> None:
        output = sys.stdout.fileno()
        self.columns = (os.get_terminal_size(output).columns or 80) if _is_screen(output) else 0
        self._shows_progress = False

    def receive(self, channel: bytes, text: str) -> None:
        if self._shows_progress:
            self._write(wire.ERROR, "\r\x1b[K")
            self._shows_progress = False
        if channel in (wire.OUTPUT, wire.ERROR):
            self._write(channel, text)
        elif channel == wire.PROGRESS and text and _is_screen(sys.stderr.fileno()):
            self._write(wire.ERROR, text)
            self._shows_progress = True

    def _write(self, channel: bytes, text: str) -> None:
        stream = sys.stdout if channel == wire.OUTPUT else sys.stderr
        stream.buffer.write(text.encode(errors="replace"))
        stream.flush()


def _is_screen(descriptor: int) -> bool:
    """On Windows, `NUL` claims to be a terminal, and a console obeys escape codes only once asked to."""
    if sys.platform == "win32" and os.isatty(descriptor):
        import ctypes
        import msvcrt

        kernel = ctypes.windll.kernel32
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        mode = ctypes.c_ulong()
        is_console = kernel.GetConsoleMode(handle, ctypes.byref(mode))
        return bool(is_console and kernel.SetConsoleMode(handle, mode.value | _OBEY_ESCAPE_CODES))
    return os.isatty(descriptor)
