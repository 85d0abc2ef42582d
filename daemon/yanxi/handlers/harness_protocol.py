"""The interface between a test run and the harness that each language provides.

The harness is a program that loads the module and then answers requests, one line of UTF-8 JSON each,
until its standard input ends:

    harness   @yanxi {}                                     loaded; or {"raised": "..."} if that failed
    Yanxi     {"call": "setup"}                             a hook takes no argument
    harness   @yanxi {"output": null}
    Yanxi     {"call": "place", "input": {"sku": "a"}}      `call` is a `HarnessFunction.name`
    harness   @yanxi {"output": {"order_id": 1}, "ms": 0.2}

A reply starts with `REPLY_PREFIX`, goes to standard output and is flushed. All else that the process
prints is kept only to explain a failure. A reply holds one of:

    output    what the function returned
    items     the list of what it yielded
    raised    the error that it raised, as text
    fault     why it could not be called, or why its result is not JSON; never an expected error

and, where the harness can tell:

    crashed   true if `raised` is a bug, such as a missing key, and not a deliberate error
    broken    true if `raised` would happen with any input, as a failed import or an undefined name does
    trace     [[file, line], ...] of `raised`, innermost first
    ms        how long the call took; without it Yanxi times the round trip
    bytes     how much memory the call allocated, where the request has "memory": true
"""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from yanxi.languages.language import Files

REPLY_PREFIX = "@yanxi "
UNHEALTHY_STATUSES = ("down", "error", "fail", "failed", "unhealthy")
"""The words by which a `health` hook fails, in tests and in routers."""


class HarnessFunction(NamedTuple):
    """A handler or hook that may be called."""

    name: str
    """As the contract spells it."""
    is_hook: bool
    path: str
    """The project file that defines it; the main file where that cannot be told."""
    symbol: str
    """Its name in that file."""
    routes: tuple[tuple[str, str], ...] = ()
    """Each unit through which an importer may reach it, with its dotted name there, best first."""


class HarnessJob(NamedTuple):
    root: Path
    folder: str
    """The module's folder, from the root."""
    module: str
    functions: tuple[HarnessFunction, ...]
    files: tuple[str, ...]
    """The source of the module and of all that it imports from the project."""
    environment: Mapping[str, str]
    """That of the client who asked."""
    scratch: Path
    """An empty folder outside the project, removed after the run."""
    survey: Mapping[str, str] = {}
    """The result of `Surveyor.survey`, by path."""

    def program(self, *names: str) -> str | None:
        """The first of these on the client's `PATH`."""
        search = self.environment.get("PATH", os.defpath)
        return next(filter(None, (shutil.which(name, path=search) for name in names)), None)

    def output_of(self, *command: str) -> bytes:
        """Asks a runtime about itself, away from the project and from a client's standard input."""
        process = subprocess.run(
            command,
            cwd=self.scratch,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        return process.stdout

    def folders_upwards(self) -> Iterator[Path]:
        """The module's folder and those above it, past the root as far as the top of its repository."""
        start = self.root / self.folder
        top = next(
            (folder for folder in (self.root, *self.root.parents) if (folder / ".git").exists()), self.root
        )
        return (folder for folder in (start, *start.parents) if folder.is_relative_to(top))


class Launch(NamedTuple):
    command: tuple[str, ...]
    """Starts the harness, in the project's root."""
    environment: Mapping[str, str] = {}
    """Added to the client's."""
    build: tuple[str, ...] = ()
    """A command that must succeed first. Each `file:line` in its output is linked from the finding.

    A file in `HarnessJob.scratch` stands for the one at the same path in the project.
    """
    build_folder: Path | None = None
    """Where `build` runs; by default the root."""


class RuntimeMissingError(Exception):
    """The tests cannot be run here. The message says what to install."""


class Harness(Protocol):
    def launch(self, job: HarnessJob) -> Launch:
        """Write what is needed into `job.scratch`. Raises `RuntimeMissingError`."""


@runtime_checkable
class Surveyor(Protocol):
    """A harness that needs to read the project, which is no longer locked at `launch`."""

    def survey(self, files: Files, sources: tuple[str, ...]) -> Mapping[str, str]:
        """What `launch` must know of each source file, such as its import name."""
