"""Finds definitions by the name that a person gives, or by a place."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from zlib import crc32

from yanxi.engine.database import Database, Index, query
from yanxi.model import paths
from yanxi.model.errors import closest
from yanxi.model.facts import Definition
from yanxi.semantics import inputs
from yanxi.semantics.modules import home_of, read_files
from yanxi.semantics.outlines import outline
from yanxi.semantics.targets import Symbol

_BUCKETS = 2048
_SEPARATORS = re.compile(r"[./\\:]+")


def find_symbols(db: Database, text: str) -> list[Symbol]:
    """What `name`, `Type.member`, `module.name`, `path:name` or `path:line` may mean, in order of path."""
    place, _, last = text.replace("\\", "/").removeprefix("./").rpartition(":")
    if last.isascii() and last.isdigit():
        return _at_line(db, place, int(last))
    *qualifiers, name = _SEPARATORS.split(text.removesuffix("()").strip("./\\"))
    found = named(db, name)
    if place in read_files.groups(db):
        found = [symbol for symbol in found if symbol.path == place]
    found = [symbol for symbol in found if _in_order(qualifiers, _surroundings(db, symbol))]
    found = [symbol for symbol in found if own_name(symbol.name) == name] or found
    nearest = [symbol for symbol in found if qualifiers and _is_directly_in(symbol, qualifiers)]
    return nearest or found


def named(db: Database, name: str) -> list[Symbol]:
    """The definitions and members of a name, whether it is spelt in snake_case or camelCase."""
    key = _folded(name)
    definers = sorted(_definers(db, bucket(name)))
    return [symbol for path in definers for symbol in _by_folded_name(db, path).get(key, ())]


def similar_name(db: Database, text: str) -> str | None:
    """What to ask for in place of a name that finds nothing."""
    name = _SEPARATORS.split(text)[-1]
    if same := named(db, name):
        return f"{same[0].path}:{same[0].name}"
    # Comparing every name would hold the project's lock for long, and a slip rarely changes both ends.
    known = _names_by_shape(db)
    shapes = ((length, end) for length in range(len(name) - 4, len(name) + 5) for end in _ends(name))
    return closest(name, {each for shape in shapes for each in known.get(shape, ())}, 0.75)


def enclosing(db: Database, path: str, line: int, column: int) -> Symbol | None:
    """The innermost definition around a place; None at the top level of the file."""
    ordered, outer = _nesting(db, path)
    at = bisect_right(ordered, (line, column), key=lambda found: (found.span.line, found.span.column)) - 1
    while at >= 0 and ordered[at].end_line < line:
        at = outer[at]
    return as_symbol(path, ordered[at]) if at >= 0 else None


def as_symbol(path: str, found: Definition) -> Symbol:
    return Symbol(path, found.name, found.kind)


def own_name(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def bucket(name: str) -> int:
    """An index by name would cost a table for each name. One by bucket names a few files to look through."""
    return crc32(_folded(name).encode(errors="replace")) % _BUCKETS


def _folded(name: str) -> str:
    return name.replace("_", "").casefold()


@query
def _by_folded_name(db: Database, path: str) -> dict[str, list[Symbol]]:
    found: dict[str, list[Symbol]] = {}
    for name, kind in outline(db, path).defined.items():
        found.setdefault(_folded(own_name(name)), []).append(Symbol(path, name, kind))
    return found


def _ends(name: str) -> tuple[str, str]:
    return f"{name[:1].casefold()}*", f"*{name[-1:].casefold()}"


@query
def _names_by_shape(db: Database) -> dict[tuple[int, str], set[str]]:
    """Each name under its length with its first letter, and with its last."""
    shaped: dict[tuple[int, str], set[str]] = {}
    for name in {own_name(each) for path in read_files.groups(db) for each in outline(db, path).defined}:
        for end in _ends(name):
            shaped.setdefault((len(name), end), set()).add(name)
    return shaped


@query
def _nesting(db: Database, path: str) -> tuple[list[Definition], list[int]]:
    """The definitions in order of place, and for each the nearest before it that ends later, or -1."""
    # Of several in one place the first is meant, so it must come last.
    ordered = sorted(inputs.facts(db, path).definitions, key=lambda found: found.span, reverse=True)[::-1]
    outer: list[int] = []
    for at, found in enumerate(ordered):
        before = at - 1
        while before >= 0 and ordered[before].end_line <= found.end_line:
            before = outer[before]
        outer.append(before)
    return ordered, outer


def _at_line(db: Database, place: str, line: int) -> list[Symbol]:
    files = read_files.groups(db)
    found = []
    for path in [place] if place in files else sorted(each for each in files if each.endswith(f"/{place}")):
        starting = (each for each in inputs.facts(db, path).definitions if each.span.line == line)
        first = next(starting, None)
        found.append(as_symbol(path, first) if first else enclosing(db, path, line, 0))
    return [symbol for symbol in found if symbol]


def _surroundings(db: Database, symbol: Symbol) -> list[str]:
    home = home_of(db, paths.parent(symbol.path))
    folder = home.folder if home else ""
    above, below = _SEPARATORS.split(folder), _SEPARATORS.split(paths.relative(symbol.path, folder))
    return [*above, home.name if home else "", *below, *symbol.name.split(".")[:-1]]


def _in_order(wanted: list[str], words: Iterable[str]) -> bool:
    """A name is often imported from a package above its file, so words may be left out."""
    remaining = iter(words)
    return all(word in remaining for word in wanted)


def _is_directly_in(symbol: Symbol, qualifiers: list[str]) -> bool:
    stem = symbol.path.removesuffix(paths.extension(symbol.path))
    words = [*stem.removesuffix("/__init__").removesuffix("/index").split("/"), *symbol.name.split(".")[:-1]]
    return words[-len(qualifiers) :] == qualifiers


def _defined_buckets(db: Database, path: str) -> dict[int, bool]:
    return {bucket(own_name(name)): True for name in outline(db, path).defined}


_definers = Index(read_files.groups, _defined_buckets)
