"""A command that keeps running, such as `yanxi watch`, and what it has printed so far."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import YANXI, wait_for


class Running:
    def __init__(self, process, log):
        self.process = process
        self._log = log

    @property
    def output(self):
        """Both streams, up to the last whole line."""
        return self._log.read_bytes().rpartition(b"\n")[0].decode()

    def expect(self, text):
        try:
            wait_for(lambda: text in self.output)
        except AssertionError:
            raise AssertionError(f"no {text!r} in:\n{self.output}") from None

    def status(self):
        return self.process.wait(120)


@contextmanager
def running(*arguments, cwd, program=YANXI):
    with tempfile.TemporaryDirectory() as folder, open(log := Path(folder, "log"), "wb") as file:
        process = subprocess.Popen(
            [*program, *arguments], cwd=cwd, stdin=subprocess.DEVNULL, stdout=file, stderr=file
        )
        try:
            yield Running(process, log)
        finally:
            process.kill()
            process.wait()
