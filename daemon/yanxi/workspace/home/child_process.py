"""Runs one of Yanxi's own functions in a child process, which keeps the daemon responsive and small.

The child is this module, started with the name of a module-level function. Each argument goes down its
standard input as a pickle of its own, and each result comes back the same way.
"""

import contextlib
import gc
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib import import_module
from itertools import islice
from typing import Any, BinaryIO, Literal, TypeVar

from yanxi.workspace.home.locations import own_python

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)

_LOCATING_VARIABLES = ("YANXI_HOME", "PYTHONPATH")
_BROKEN_PIPE_ERRORS = (OSError, ValueError, EOFError, pickle.UnpicklingError)


def stream_from_child(function: Callable[..., Iterable[_Result]], *arguments: object) -> Iterator[_Result]:
    """Yields what `function(*arguments)` yields, as a child makes it.

    If the child cannot start, dies or raises, the function runs again in this process and only the
    remaining results are yielded. So it must be safe to repeat, and give its results in a fixed order.
    Pickling one large argument pauses every other thread; pass several small ones instead.
    """
    received = 0
    try:
        with contextlib.closing(ChildProcess(function.__module__, function.__name__, *arguments)) as child:
            for result in child.results():
                received += 1
                yield result
    except ChildError as error:
        _log.info("Running %s here, since its child process failed: %s", function.__name__, error)
    else:
        return
    yield from islice(function(*arguments), received, None)


def call_in_child(function: Callable[..., _Result], *arguments: object) -> _Result:
    """`stream_from_child` for a function with a single result."""
    results: list[_Result] = list(stream_from_child(_yield_result, function, *arguments))
    return results[0]


class ChildError(Exception):
    """The child could not start, ended early, or its function raised."""


class ChildProcess:
    """A running generator function, for work that must not fall back to this process.

    The function is given by name, so that this process need not import it.
    """

    def __init__(
        self, module: str, function: str, *arguments: object, environment: Mapping[str, str] | None = None
    ) -> None:
        """`environment` replaces this process's, apart from the variables that locate Yanxi."""
        command, variables = own_python("yanxi.workspace.home.child_process")
        if environment is not None:
            locating = {name: value for name, value in variables.items() if name in _LOCATING_VARIABLES}
            variables = {name: value for name, value in environment.items() if name != "PYTHONPATH"}
            variables |= locating
        command += [module, function, str(len(arguments))]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables
            )
        except OSError as error:
            raise ChildError(f"its process could not start: {error}") from None
        try:
            for argument in arguments:
                self.send(argument)
        except BaseException:
            self.close()
            raise

    def send(self, message: object) -> None:
        """The function reads it from `messages_from_parent`."""
        assert self._process.stdin
        try:
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
        except _BROKEN_PIPE_ERRORS:
            raise ChildError("its process ended") from None

    def results(self) -> Iterator[Any]:
        """What the function yields from now on."""
        assert self._process.stdout
        while True:
            try:
                kind, value = pickle.load(self._process.stdout)
            except _BROKEN_PIPE_ERRORS:
                raise ChildError("its process ended") from None
            if kind == "error":
                raise ChildError(value)
            if kind == "end":
                return
            yield value

    def reap_on_exit(self) -> None:
        """For a child that may leave by itself while nobody reads from it, and would stay as a zombie."""
        threading.Thread(target=self._process.wait, name="child reaper", daemon=True).start()

    def close(self) -> None:
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


def messages_from_parent() -> Iterator[Any]:
    """In a child: what `ChildProcess.send` sends, until the parent closes it or dies."""
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(sys.stdin.buffer)


def _yield_result(function: Callable[..., _Result], *arguments: object) -> Iterator[_Result]:
    yield function(*arguments)


def _serve(module: str, function: str, argument_count: int) -> None:
    gc.set_threshold(100_000)
    # Whatever the function prints goes to standard error, where it cannot damage the results.
    channel = sys.stdout.buffer
    sys.stdout = sys.stderr
    try:
        arguments = [pickle.load(sys.stdin.buffer) for _ in range(argument_count)]
        for result in getattr(import_module(module), function)(*arguments):
            _reply(channel, "result", result)
    except Exception as error:
        _reply(channel, "error", f"{type(error).__name__}: {error}")
    else:
        _reply(channel, "end", None)


def _reply(channel: BinaryIO, kind: Literal["result", "error", "end"], value: object) -> None:
    channel.write(pickle.dumps((kind, value)))
    channel.flush()


if __name__ == "__main__":
    try:
        _serve(sys.argv[1], sys.argv[2], int(sys.argv[3]))
    finally:
        # An ordinary exit would free every object first, and wait for a thread that reads standard input.
        os._exit(0)
