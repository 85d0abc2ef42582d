"""Remembers what was computed from what, so that a change redoes only what read it.

An `Input` is set from outside. A `@query` is a pure function of the database whose result is kept until
something it read changes; where the new result equals the old, the change stops there. An `Index` gathers
what many keys emit and is mended one key at a time.

One rule keeps this cheap: no query may reach itself, with any arguments. The functions then form a DAG,
and a read first settles the functions upstream, touching only results that really are out of date.
Results are compared with `==`, so one that holds a user's JSON needs an equality that tells 1 from true.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

_Parameters = ParamSpec("_Parameters")
_Key = TypeVar("_Key", bound=Hashable)
_Group = TypeVar("_Group", bound=Hashable)
_Value = TypeVar("_Value")

_REVISIONS_BETWEEN_SWEEPS = 1000
_MOST_READERS_IN_A_TUPLE = 16


class Database:
    """One project's inputs and results. Not for two threads at once."""

    def __init__(self) -> None:
        self.revision = 0
        self.on_compute: Callable[[str, Any], None] | None = None
        """Told the name and arguments of each query that runs."""
        self._tables: dict[object, _Table] = {}
        self._reading: _Cell | None = None
        self._swept_at = 0

    def call(self, function: Callable[..., _Value], arguments: tuple[Any, ...]) -> _Value:
        table = self._tables.get(function) or self._add(function, _QueryTable(self, function))
        return cast(_Value, table.read(arguments))

    def sweep(self) -> None:
        """Now and then, forget results that nothing has asked for in a long time."""
        if self.revision - self._swept_at < _REVISIONS_BETWEEN_SWEEPS:
            return
        for table in self._tables.values():
            for cell in list(table.cells.values()):
                if not cell.readers and cell.read_at < self._swept_at:
                    table.forget(cell)
        self._swept_at = self.revision

    def clear(self) -> None:
        """Free everything now. The cells refer to one another, and would wait for a full collection."""
        for table in self._tables.values():
            table.clear()
        self._tables.clear()

    def _add(self, owner: object, table: "_Table") -> "_Table":
        self._tables[owner] = table
        return table


def query(
    function: Callable[Concatenate[Database, _Parameters], _Value],
) -> Callable[Concatenate[Database, _Parameters], _Value]:
    """Remember a function's results. Pass it hashable arguments, by position; never change a result."""

    @wraps(function)
    def remembered(db: Database, *arguments: Any) -> Any:
        # A cold check comes here millions of times, so the usual case takes no further call.
        table = db._tables.get(function)
        return table.read(arguments) if table else db.call(function, arguments)

    return cast("Callable[Concatenate[Database, _Parameters], _Value]", remembered)


class Input(Generic[_Key, _Value]):
    """Values fed in from outside, by key."""

    def __init__(self, default: _Value) -> None:
        self._default = default

    def __call__(self, db: Database, key: _Key) -> _Value:
        return cast(_Value, self._table(db).read(key))

    def set(self, db: Database, key: _Key, value: _Value) -> bool:
        """Returns whether the value differs from the one before."""
        changed = self._table(db).store(key, value)
        db.revision += changed
        return changed

    def _table(self, db: Database) -> "_StoredTable":
        return cast("_StoredTable", db._tables.get(self) or db._add(self, _StoredTable(db, self._default)))


class Index(Generic[_Key, _Group, _Value]):
    """Each key emits values under groups; a group is read as a mapping from key to value, in no order."""

    def __init__(
        self,
        keys: Callable[[Database], Collection[_Key]],
        emit: Callable[[Database, _Key], Mapping[_Group, _Value]],
    ) -> None:
        self._keys = keys
        self._emit = emit

    def __call__(self, db: Database, group: _Group) -> Mapping[_Key, _Value]:
        return cast("Mapping[_Key, _Value]", self._table(db).read(group))

    def groups(self, db: Database) -> frozenset[_Group]:
        return cast("frozenset[_Group]", self._table(db).read(_ALL_GROUPS))

    def follow(self, db: Database) -> "Feed[_Group]":
        return Feed(self._table(db))

    def _table(self, db: Database) -> "_IndexTable":
        table = db._tables.get(self) or db._add(self, _IndexTable(db, self._keys, self._emit))
        return cast("_IndexTable", table)


class Feed(Generic[_Group]):
    """The groups of an index that changed since they were last taken; at first, all of them."""

    def __init__(self, table: "_IndexTable") -> None:
        self._table = table
        self._changed: set[_Group] = set(table.filled)
        table.feeds.append(self)

    def take(self) -> set[_Group]:
        self._table.settle()
        changed, self._changed = self._changed, set()
        return changed

    def close(self) -> None:
        self._table.feeds.remove(self)


_ALL_GROUPS = object()
_NOTHING: Mapping[Any, Any] = {}


class _Cell:
    __slots__ = ("key", "read_at", "readers", "sources", "table", "value")

    def __init__(self, table: "_Table", key: Any, value: Any = None) -> None:
        self.table = table
        self.key = key
        self.value = value
        self.read_at = 0
        self.sources: list[_Cell] = []
        self.readers: tuple[_Cell, ...] | set[_Cell] = ()
        """A tuple while they are few, as they are for most cells: even an empty set outweighs its cell."""

    def change(self, value: Any) -> bool:
        if value is self.value or value == self.value:
            return False
        self.value = value
        for reader in self.readers:
            reader.table.stale.add(reader)
        return True

    def add_reader(self, reader: "_Cell") -> None:
        if isinstance(self.readers, set):
            self.readers.add(reader)
        elif len(self.readers) < _MOST_READERS_IN_A_TUPLE:
            self.readers += (reader,)
        else:
            self.readers = {*self.readers, reader}
        reader.sources.append(self)

    def detach(self) -> None:
        for source in self.sources:
            if isinstance(readers := source.readers, set):
                readers.discard(self)
            else:
                at = readers.index(self)
                source.readers = readers[:at] + readers[at + 1 :]
        self.sources = []


class _Failure:
    """An exception kept as a result, so that it reaches each reader and goes away with its cause."""

    def __init__(self, error: Exception) -> None:
        self.error = error


class _Table(ABC):
    def __init__(self, db: Database) -> None:
        self.db = db
        self.cells: dict[Any, _Cell] = {}
        self.stale: set[_Cell] = set()
        self.upstream: dict[_Table, None] = {}
        self.settled_at = -1

    def read(self, key: Any) -> Any:
        db = self.db
        reader = db._reading
        if reader is not None and self not in reader.table.upstream:
            if self._reaches(reader.table):
                raise RecursionError("a query reached itself")
            reader.table.upstream[self] = None
        if self.settled_at != db.revision:
            self.settle()
        cell = self.cells.get(key) or self.create(key)
        cell.read_at = db.revision
        if reader is not None and reader not in cell.readers:
            cell.add_reader(reader)
        if type(cell.value) is _Failure:
            raise cell.value.error.with_traceback(None)
        return cell.value

    def settle(self) -> None:
        if self.settled_at != self.db.revision:
            self.settled_at = self.db.revision
            for table in list(self.upstream):
                table.settle()
            self.refresh()

    @abstractmethod
    def refresh(self) -> None:
        """Bring the stale cells up to date."""

    @abstractmethod
    def create(self, key: Any) -> _Cell: ...

    def forget(self, cell: _Cell) -> None:
        cell.detach()
        self.stale.discard(cell)
        del self.cells[cell.key]

    def clear(self) -> None:
        for cell in self.cells.values():
            cell.detach()
        self.cells.clear()
        self.stale.clear()

    def compute(self, cell: _Cell, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        db = self.db
        if db.on_compute:
            db.on_compute(function.__name__, arguments)
        cell.detach()
        outer, db._reading = db._reading, cell
        try:
            return function(db, *arguments)
        except Exception as error:
            return _Failure(error)
        finally:
            db._reading = outer

    def _reaches(self, other: "_Table") -> bool:
        seen, pending = set(), [self]
        while pending:
            if (table := pending.pop()) not in seen:
                seen.add(table)
                pending += table.upstream
        return other in seen


class _QueryTable(_Table):
    def __init__(self, db: Database, function: Callable[..., Any]) -> None:
        super().__init__(db)
        self._function = function

    def create(self, key: Any) -> _Cell:
        cell = _Cell(self, key)
        cell.value = self.compute(cell, self._function, key)
        self.cells[key] = cell
        return cell

    def refresh(self) -> None:
        while self.stale:
            cell = self.stale.pop()
            if cell.readers:
                cell.change(self.compute(cell, self._function, cell.key))
            else:
                self.forget(cell)


class _StoredTable(_Table):
    def __init__(self, db: Database, default: Any) -> None:
        super().__init__(db)
        self._default = default

    def create(self, key: Any) -> _Cell:
        return self.cells.setdefault(key, _Cell(self, key, self._default))

    def refresh(self) -> None:
        """A stored value is never stale."""

    def store(self, key: Any, value: Any) -> bool:
        return (self.cells.get(key) or self.create(key)).change(value)

    def forget(self, cell: _Cell) -> None:
        if cell.value == self._default:
            super().forget(cell)


class _IndexTable(_StoredTable):
    """Its `cells` are the groups. The cells that compute are held apart, since nothing reads them."""

    def __init__(self, db: Database, keys: Callable[..., Any], emit: Callable[..., Any]) -> None:
        super().__init__(db, _NOTHING)
        self.feeds: list[Feed[Any]] = []
        self.filled: set[Any] = set()
        self._list_keys = keys
        self._emit = emit
        self._emitters: dict[Any, _Cell] = {}
        self._keys_cell = _Cell(self, None)
        self._failures: dict[_Cell, _Failure] = {}
        self.stale.add(self._keys_cell)
        self.store(_ALL_GROUPS, frozenset())

    def read(self, key: Any) -> Any:
        value = super().read(key)
        for failure in self._failures.values():
            raise failure.error.with_traceback(None)
        return value

    def clear(self) -> None:
        super().clear()
        for cell in (self._keys_cell, *self._emitters.values()):
            cell.detach()
        self._emitters.clear()

    def refresh(self) -> None:
        edited: dict[Any, dict[Any, Any]] = {}
        if self._keys_cell in self.stale:
            self.stale.remove(self._keys_cell)
            keys = set(self._run(self._keys_cell, self._list_keys, ()))
            for key in self._emitters.keys() - keys:
                gone = self._emitters.pop(key)
                gone.detach()
                self.stale.discard(gone)
                self._failures.pop(gone, None)
                self._replace(gone, _NOTHING, edited)
            for key in keys - self._emitters.keys():
                self._emitters[key] = _Cell(self, key, _NOTHING)
                self.stale.add(self._emitters[key])
        while self.stale:
            cell = self.stale.pop()
            self._replace(cell, self._run(cell, self._emit, (cell.key,)), edited)
        self._publish(edited)

    def _run(self, cell: _Cell, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        result = self.compute(cell, function, arguments)
        if type(result) is _Failure:
            self._failures[cell] = result
            result = _NOTHING
        elif not self._failures.pop(cell, None):
            return result
        # Whether the index works at all has changed, which every reader must hear.
        for group in self.cells.values():
            for reader in group.readers:
                reader.table.stale.add(reader)
        return result

    def _replace(self, cell: _Cell, emitted: Mapping[Any, Any], edited: dict[Any, dict[Any, Any]]) -> None:
        def members(group: Any) -> dict[Any, Any]:
            if group not in edited:
                edited[group] = dict(self.create(group).value)
            return edited[group]

        before, cell.value = cell.value, emitted
        if before == emitted:
            return
        for group in before.keys() - emitted.keys():
            del members(group)[cell.key]
        for group, value in emitted.items():
            if group not in before or before[group] != value:
                members(group)[cell.key] = value

    def _publish(self, edited: dict[Any, dict[Any, Any]]) -> None:
        flipped = set()
        for group, members in edited.items():
            self.store(group, members or _NOTHING)
            if bool(members) != (group in self.filled):
                flipped.add(group)
        if flipped:
            self.filled ^= flipped
            self.store(_ALL_GROUPS, frozenset(self.filled))
        for feed in self.feeds:
            feed._changed.update(edited)

    def forget(self, cell: _Cell) -> None:
        if cell.key is not _ALL_GROUPS:
            super().forget(cell)
