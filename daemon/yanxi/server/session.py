"""`Session`: what a command is given to run with, namely its arguments, its client and a way to print.

Commands use only this, so the same code runs in the daemon and in the client's own process.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

from yanxi.server import wire
from yanxi.tools.tool import Client
from yanxi.workspace.workspaces import Workspaces


class RunningDaemon(Protocol):
    """What a command may ask of the daemon that runs it."""

    workspaces: Workspaces
    clients: list[Client]
    started: float
    """By `time.monotonic`."""

    def stop(self) -> None: ...


@dataclass
class Session:
    client: Client
    arguments: list[str]
    send: Callable[[bytes, str], None]
    """Takes a channel of `wire` and some text."""
    columns: int = 0
    """The terminal's width; 0 where the output is piped."""
    stdin: str = ""
    """What was piped in, for a command that reads it."""
    daemon: RunningDaemon | None = None
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def colour(self) -> bool:
        environment = self.client.environment
        return bool(self.columns) and not environment.get("NO_COLOR") and environment.get("TERM") != "dumb"

    def print(self, text: str = "") -> None:
        self.send(wire.OUTPUT, text + "\n")

    def warn(self, text: str) -> None:
        self.send(wire.ERROR, text + "\n")

    def progress(self, text: str) -> None:
        """A line that the next output overwrites. It is shown only on a terminal."""
        self.send(wire.PROGRESS, text)
