"""Turns source bytes into facts: a few files here, and many in child processes, which run this module."""

import contextlib
import gc
import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import blake2b
from typing import NamedTuple

from yanxi.languages.language import Language
from yanxi.model.facts import Facts, Mark
from yanxi.model.positions import START_OF_FILE, Span, with_plain_line_ends
from yanxi.workspace.home.locations import own_python
from yanxi.workspace.loading.packing import packed

BYTES_WORTH_A_PROCESS = 600_000
_MOST_PROCESSES = 8


class Job(NamedTuple):
    language: Language
    extension: str
    content: bytes

    def key(self, problem: str = "") -> str:
        """It covers all that decides the facts. `problem` is why the content could not be read."""
        hasher = blake2b(f"{self.language.version}\0{self.extension}\0{problem}\0".encode(), digest_size=16)
        hasher.update(self.content)
        return hasher.hexdigest()


def unread(reason: str, span: Span = START_OF_FILE) -> Facts:
    return Facts(open_ended=True, problem=Mark(reason, span))


def not_text(content: bytes, error: ValueError | None) -> Mark:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Mark("the file is UTF-16; save it as UTF-8", START_OF_FILE)
    if isinstance(error, UnicodeDecodeError) and b"\0" not in content:
        line = content.count(b"\n", 0, error.start) + 1
        return Mark(
            f"line {line} is not valid {error.encoding.upper()}; save the file as UTF-8",
            Span(line, 1, line, 1),
        )
    return Mark(
        "the file is binary, not text" if b"\0" in content else f"{error}; save the file as UTF-8",
        START_OF_FILE,
    )


def text_of(job: Job) -> str | Facts:
    """The text with LF line ends, or else the facts of a file that has none."""
    try:
        text = job.language.decode(job.content)
    except ValueError as error:
        return Facts(open_ended=True, problem=not_text(job.content, error))
    return (
        Facts(open_ended=True, problem=not_text(job.content, None))
        if "\0" in text[:1000]
        else with_plain_line_ends(text)
    )


def extract_text(language: Language, extension: str, text: str) -> Facts:
    try:
        return language.extract(text, extension)
    except RecursionError:
        return unread("the code is nested too deeply")
    except Exception as error:
        logging.getLogger(__name__).exception("Reading a %s file failed", language.name)
        return unread(f"Yanxi failed to read it ({type(error).__name__}: {error})")


def extract(job: Job) -> Facts:
    text = text_of(job)
    return extract_text(job.language, job.extension, text) if isinstance(text, str) else text


def extract_many(jobs: Sequence[Job], on_each: Callable[[], None]) -> list[bytes]:
    """The packed facts of each job, made in child processes so that the daemon stays free."""
    results = [b""] * len(jobs)

    def work(indices: list[int]) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            command, environment = own_python(__name__)
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            ) as child:
                assert child.stdin and child.stdout
                pickle.dump([tuple(jobs[index]) for index in indices], child.stdin)
                child.stdin.close()
                for index in indices:
                    results[index] = pickle.load(child.stdout)
                    on_each()

    total = sum(len(job.content) for job in jobs)
    count = max(1, min(_usable_cores(), _MOST_PROCESSES, 2 * total // BYTES_WORTH_A_PROCESS))
    by_size = sorted(range(len(jobs)), key=lambda index: -len(jobs[index].content))
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(work, (by_size[start::count] for start in range(count))))
    # Where a child could not start or was killed, its share is done here.
    return [result or packed(extract(job)) for result, job in zip(results, jobs, strict=True)]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve() -> None:
    gc.set_threshold(100_000)
    for job in pickle.load(sys.stdin.buffer):
        pickle.dump(packed(extract(Job(*job))), sys.stdout.buffer)
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
