"""The real code bases that the benchmark runs on, and what it edits and asks in each."""

import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.bench.bench import inserting
from tests.bench.code_bases import cached


class Saved(NamedTuple):
    path: str
    edit: Callable
    word: str
    """What the finding that the edit causes says."""


class Subject(NamedTuple):
    name: str
    origin: Callable[[Path], Path | None]
    """Where its source is, given the folder of downloads."""
    inside: str
    init: list[str]
    short: Saved
    """An edit in a function of a file of about 500 lines."""
    long: Saved
    """The same in a file of about 3,000."""
    addition: str
    """A new function, with `{}` for its name."""
    symbol: str
    module: str
    words: list[str]
    cold_rounds: int = 3
    codegraph_save_rounds: int = 20
    memory_target: float = 1 / 2
    """As a share of codegraph's."""
    restart_target: float | None = None
    """As a share of the first index. In a small project, starting Python is much of either."""

    def copy(self, bench, name):
        return bench.scratch(name, self.origin(bench.folder), self.inside)

    def adopted(self, bench):
        """A copy with contracts. They are kept between runs, as `init` takes as long as a first index."""

        def adopt(folder):
            shutil.copytree(self.origin(bench.folder), folder / self.inside)
            bench.command(folder, "init", "--no-daemon", *self.init, allowed=(0, 1))

        return bench.scratch("ours", cached(bench.folder / "adopted" / self.name, adopt))


def _go_source(downloads):
    return shutil.which("go") and Path(
        subprocess.check_output(["go", "env", "GOROOT"], text=True).strip(), "src"
    )


def _wrong_call(path, anchor, function):
    return Saved(path, inserting(anchor, f"        {function}(gone{{}}=1)", "        a{} = 1"), function)


# Neither `utils` nor `db` depends on `contrib`, and both Yanxi and tach report that.
_IMPORTS_CONTRIB = "        import django.contrib.auth as a{}", "        a{} = 1"
DJANGO_SHORT_IMPORT = Saved(
    "django/utils/html.py", inserting("    def handle_data(self, d):", *_IMPORTS_CONTRIB), "contrib"
)
DJANGO_LONG_IMPORT = Saved(
    "django/db/models/query.py", inserting("    def exists(self):", *_IMPORTS_CONTRIB), "contrib"
)
_GO_CALL = "\tfmt.Gone{}()", "\t_ = {}"
_SCRIPT_CALL = "  Option.gone{}()", "  void {}"

DJANGO = Subject(
    "Django 5.2",
    lambda downloads: downloads / "django/django",
    "django",
    ["--modules", "django/*"],
    _wrong_call("django/utils/html.py", "    def handle_data(self, d):", "_strip_once"),
    _wrong_call("django/db/models/query.py", 'combined_queries("contains")', "normalize_prefetch_lookups"),
    "def {}():\n    pass",
    "get_random_string",
    "http",
    "password,QuerySet,csrf token,get_random_string,middleware,migration,timezone,cache key".split(","),
)
GO = Subject(
    "Go's own source",
    _go_source,
    "src",
    [],
    Saved("src/net/http/cookie.go", inserting("func sanitizeCookieName(", *_GO_CALL), "Gone"),
    Saved("src/net/http/transport.go", inserting("func (t *Transport) writeBufferSize(", *_GO_CALL), "Gone"),
    "func {}() {{}}",
    "CanonicalMIMEHeaderKey",
    "http",
    "cookie,ReadFull,garbage collector,CanonicalMIMEHeaderKey,handshake,goroutine,timezone,hash table".split(
        ","
    ),
    cold_rounds=1,
    codegraph_save_rounds=3,
    memory_target=1 / 3,
    restart_target=1 / 5,
)
EFFECT = Subject(
    "effect 3.10",
    lambda downloads: downloads / "node/node_modules/effect/src",
    "src",
    [],
    Saved("src/internal/logger.ts", inserting("export const structuredMessage =", *_SCRIPT_CALL), "gone"),
    Saved("src/internal/core.ts", inserting("export const interruptible =", *_SCRIPT_CALL), "gone"),
    "export function {}() {{}}",
    "makeLogger",
    "internal",
    "queue,Semaphore,retry schedule,makeLogger,interrupt,metric,timezone,hash map".split(","),
)
