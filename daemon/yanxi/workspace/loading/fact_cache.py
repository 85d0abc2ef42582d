"""Facts on disk by content hash, so that a restart or a branch switch parses only what is new.

It also holds the source of larger files, with which their first edit is compared.
"""

import contextlib
import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path

import tree_sitter

from yanxi.workspace.home.locations import installation, private_folder

_LARGEST_CACHE_BYTES = 1 << 30
_KEEP_OTHER_BUILDS_SECONDS = 7 * 24 * 3600
_log = logging.getLogger(__name__)


def load(keys: Collection[str]) -> dict[str, bytes]:
    """The entries that are there and intact."""
    found = {}
    with _connection() as connection:
        for key in keys if connection else ():
            row = (
                connection
                and connection.execute("SELECT checksum, facts FROM facts WHERE key = ?", (key,)).fetchone()
            )
            if row and isinstance(row[1], bytes) and row[0] == _checksum(key, row[1]):
                found[key] = row[1]
    return found


def store(entries: Mapping[str, bytes]) -> None:
    with _connection() as connection:
        if connection:
            rows = ((key, _checksum(key, facts), facts) for key, facts in entries.items())
            connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", rows)
            connection.commit()


@contextlib.contextmanager
def _connection() -> Iterator[sqlite3.Connection | None]:
    """The cache is disposable: trouble with it is logged, and a damaged one is thrown away."""
    connection = None
    with _tolerating_faults():
        opened = sqlite3.connect(Path(private_folder("cache"), _file_name()), timeout=1)
        connection = opened
        opened.execute("PRAGMA synchronous = OFF")
        opened.execute(
            "CREATE TABLE IF NOT EXISTS facts (key TEXT PRIMARY KEY, checksum INTEGER, facts BLOB)"
        )
    with _tolerating_faults(), contextlib.closing(connection) if connection else contextlib.nullcontext():
        yield connection


@contextlib.contextmanager
def _tolerating_faults() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, UnicodeError) as error:
        _log.info("The fact cache is not usable: %s", error)
        if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            with contextlib.suppress(OSError):
                Path(private_folder("cache"), _file_name()).unlink()


def _checksum(key: str, facts: bytes) -> int:
    return zlib.crc32(facts, zlib.crc32(key.encode()))


@cache
def _file_name() -> str:
    """Named for Yanxi's own build and the grammars'. Asking for it clears out old and oversized caches."""
    packages = os.listdir(Path(tree_sitter.__file__).parents[1])
    grammars = " ".join(sorted(name for name in packages if name.startswith("tree_sitter")))
    name = f"facts-{installation()}-{zlib.crc32(grammars.encode()):08x}.sqlite"
    for path in Path(private_folder("cache")).glob("facts-*"):
        with contextlib.suppress(OSError):
            status = path.stat()
            is_old = path.name != name and time.time() - status.st_mtime > _KEEP_OTHER_BUILDS_SECONDS
            if is_old or status.st_size > _LARGEST_CACHE_BYTES:
                path.unlink()
    return name
