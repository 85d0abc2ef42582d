"""The SQLite tables behind `SearchIndex`: passages, and their terms in FTS5.

A large update is written by a child process, so that the daemon stays responsive.
"""

import contextlib
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain, count

from yanxi.knowledge.search import terms
from yanxi.knowledge.search.hits import Kind
from yanxi.knowledge.search.passages import Passage
from yanxi.workspace.home.child_process import call_in_child
from yanxi.workspace.searching.sources import SearchSource

FORMAT = 2
"""Raise it with any change to the tables, the terms or the passages."""

# Cards and memory have negative ids, so that FTS5 can pick a kind without a join.
_IDS: dict[Kind, tuple[int, int]] = {
    "all": (-(2**62), 2**62),
    "aiexplain": (-(2**62), 0),
    "source": (0, 2**62),
}
_BYTES_WORTH_A_PROCESS = 300_000
_FILES_SENT_AT_ONCE = 20
_RANKING = """
SELECT score, id FROM (
    SELECT rowid AS id, bm25(terms, 12, 5, 2, 2, 1) AS score FROM terms
    WHERE terms MATCH ? AND rowid BETWEEN ? AND ? ORDER BY score LIMIT ?
) CROSS JOIN passages USING (id) ORDER BY score, path, line, name
"""
_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA journal_size_limit = 1000000;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, version BLOB) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, path, line, text, name, doc, title, title_line);
CREATE INDEX IF NOT EXISTS passages_by_path ON passages (path);
CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(
    exact, name, doc, place, body, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
);
COMMIT;
"""
_COLUMNS = "rowid, exact, name, doc, place, body"
_PASSAGE = ", ".join(Passage._fields)


class PassageStore:
    def __init__(self, location: str, root: str) -> None:
        self.location = location
        self._root = root
        self._sql = sqlite3.connect(location, timeout=60, check_same_thread=False)
        try:
            self._sql.executescript(_TABLES)
        except sqlite3.Error:
            self._sql.close()
            raise

    def paths(self) -> set[str]:
        return {os.fsdecode(path) for (path,) in self._sql.execute("SELECT path FROM files")}

    def update(self, changes: Mapping[str, SearchSource | None]) -> bool:
        """Returns whether anything differed."""
        stale: dict[str, SearchSource | None] = {}
        size = 0
        for path, source in changes.items():
            row = self._sql.execute(
                "SELECT version FROM files WHERE path = ?", [os.fsencode(path)]
            ).fetchone()
            if row is None and source and size >= _BYTES_WORTH_A_PROCESS:
                # A child will read it anyway.
                stale[path] = source
                continue
            content = source.read(self._root) if source else None
            if row != ((source.version(content),) if source and content else None):
                stale[path] = source
                size += len(content.data) if content else _BYTES_WORTH_A_PROCESS // 30
        if size < _BYTES_WORTH_A_PROCESS:
            self.write(stale)
        else:
            # Pickling a whole project at once would stop every other thread for a second.
            items = list(stale.items())
            starts = range(0, len(items), _FILES_SENT_AT_ONCE)
            batches = [items[start : start + _FILES_SENT_AT_ONCE] for start in starts]
            call_in_child(_write_batches, self.location, self._root, *batches)
        return bool(stale)

    def write(self, changes: Mapping[str, SearchSource | None], compact: bool = False) -> None:
        with self._sql:
            for path, source in sorted(changes.items()):
                self._replace(path, source)
            if compact:
                self._sql.execute("INSERT INTO terms (terms) VALUES ('optimize')")

    def ranked(self, query: str, kind: Kind, most: int) -> list[int]:
        """The ids of the best passages, by BM25."""
        ids: dict[int, None] = {}
        for expression in terms.expressions(query):
            if len(ids) < most:
                ids |= dict.fromkeys(self._best(expression, kind, most))
        return list(ids)[:most]

    def passages(self, numbers: Collection[int]) -> Iterable[tuple[str, Passage]]:
        for number in numbers:
            for path, *rest in self._sql.execute(
                f"SELECT path, {_PASSAGE} FROM passages WHERE id = ?", [number]
            ):
                yield os.fsdecode(path), Passage(*rest)

    def everything(self) -> list[tuple[int, str, Passage]]:
        rows = self._sql.execute(f"SELECT id, path, {_PASSAGE} FROM passages ORDER BY path, line")
        return [(number, os.fsdecode(path), Passage(*rest)) for number, path, *rest in rows]

    def close(self) -> None:
        self._sql.close()

    def _best(self, expression: str, kind: Kind, most: int) -> list[int]:
        """Ties go by place, since ids depend on the history of edits. So all that tie must be read."""
        limit = most + 5
        while True:
            rows = self._sql.execute(_RANKING, (expression, *_IDS[kind], limit)).fetchall()
            if len(rows) < limit or rows[most - 1][0] != rows[-1][0]:
                return [number for _, number in rows[:most]]
            limit *= 20

    def _replace(self, path: str, source: SearchSource | None) -> None:
        """A passage that has only moved keeps its terms, which are nearly all the cost."""
        key = os.fsencode(path)
        before: dict[Passage, list[int]] = {}
        for number, *rest in self._sql.execute(f"SELECT id, {_PASSAGE} FROM passages WHERE path = ?", [key]):
            before.setdefault(_without_position(Passage(*rest)), []).append(number)
        self._sql.execute("DELETE FROM files WHERE path = ?", [key])
        moved = []
        new = []
        if source:
            content = source.read(self._root)
            self._sql.execute("INSERT INTO files VALUES (?, ?)", (key, source.version(content)))
            for passage in map(_storable, source.passages(content)):
                if before and (numbers := before.get(_without_position(passage))):
                    moved.append((passage.line, passage.title_line, numbers.pop()))
                else:
                    new.append(passage)
        self._sql.executemany("UPDATE passages SET line = ?, title_line = ? WHERE id = ?", moved)
        self._remove(path, {number: passage for passage, numbers in before.items() for number in numbers})
        if source:
            self._add(source, new)

    def _remove(self, path: str, gone: Mapping[int, Passage]) -> None:
        # An FTS5 table that keeps no text must be told the terms that it is to forget.
        self._sql.executemany(
            f"INSERT INTO terms (terms, {_COLUMNS}) VALUES ('delete',?,?,?,?,?,?)", _term_rows(path, gone)
        )
        self._sql.executemany("DELETE FROM passages WHERE id = ?", ([number] for number in gone))

    def _add(self, source: SearchSource, new: Iterable[Passage]) -> None:
        step, outermost = (-1, "min") if source.is_knowledge else (1, "max")
        (last,) = self._sql.execute(
            f"SELECT {outermost}(0, ifnull({outermost}(id), 0)) FROM passages"
        ).fetchone()
        key = os.fsencode(source.path)
        numbered = dict(zip(count(last + step, step), new, strict=False))
        self._sql.executemany(
            "INSERT INTO passages VALUES (?,?,?,?,?,?,?,?)",
            ((number, key, *passage) for number, passage in numbered.items()),
        )
        self._sql.executemany(
            f"INSERT INTO terms ({_COLUMNS}) VALUES (?,?,?,?,?,?)", _term_rows(source.path, numbered)
        )


def is_of_kind(number: int, kind: Kind) -> bool:
    return _IDS[kind][0] < number < _IDS[kind][1]


def remove_database(location: str) -> None:
    for ending in ("", "-wal", "-shm", "-journal"):
        with contextlib.suppress(FileNotFoundError):
            os.remove(location + ending)


def _term_rows(path: str, numbered: Mapping[int, Passage]) -> Iterator[tuple[int | str, ...]]:
    """In order of id, since FTS5 writes a new segment whenever an id is lower than the one before."""
    place = terms.indexed(" ".join(os.path.splitext(path)[0].split("/")[-2:]))
    for number, passage in sorted(numbered.items()):
        owner, _, name = passage.name.rpartition(".")
        words, doc, around, body = map(terms.indexed, (name, passage.doc, owner, passage.text))
        yield number, terms.whole(name), words, doc, f"{around} {place}", body


def _without_position(passage: Passage) -> Passage:
    return passage._replace(line=0, title_line=0)


def _storable(passage: Passage) -> Passage:
    """A JSON escape can put half a surrogate pair in a card, and SQLite takes only UTF-8."""
    if all(map(str.isascii, (passage.text, passage.name, passage.doc, passage.title))):
        return passage
    return Passage._make(
        field.encode(errors="replace").decode() if isinstance(field, str) else field for field in passage
    )


def _write_batches(location: str, root: str, *batches: list[tuple[str, SearchSource | None]]) -> None:
    with contextlib.closing(PassageStore(location, root)) as store:
        store.write(dict(chain.from_iterable(batches)), compact=True)
