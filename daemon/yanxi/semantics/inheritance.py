"""What a type extends, implements or embeds, and which members it has through that."""

from typing import NamedTuple

from yanxi.engine.database import Database, query
from yanxi.model.facts import FILE_SCOPE
from yanxi.semantics import inputs, names
from yanxi.semantics.links import meanings
from yanxi.semantics.modules import source_file
from yanxi.semantics.symbols import enclosing
from yanxi.semantics.targets import Symbol, Target

TYPE_KINDS = ("class", "interface", "type")


class Base(NamedTuple):
    written: str
    target: Target


def bases(db: Database, symbol: Symbol) -> tuple[Base, ...]:
    return _bases_in(db, symbol.path).get(symbol.name, ())


def lineage(db: Database, symbol: Symbol) -> list[Symbol]:
    """A type and its ancestors in the project, each before its own bases, and left before right."""

    def parents(child: Symbol) -> list[Symbol]:
        return [base.target for base in bases(db, child) if isinstance(base.target, Symbol)]

    finished, seen, stack = [], {symbol}, [(symbol, parents(symbol))]
    while stack:
        if not (pending := stack[-1][1]):
            finished.append(stack.pop()[0])
        elif (parent := pending.pop()) not in seen:
            seen.add(parent)
            stack.append((parent, parents(parent)))
    return finished[::-1]


def inherited(db: Database, owner: Symbol, name: str, skip_own: bool = False) -> Symbol | None:
    """The definition of a member that a type has, its own or an ancestor's."""
    for ancestor in lineage(db, owner)[skip_own:]:
        file = source_file(db, ancestor.path)
        if file and isinstance(found := names.member(db, file.language, ancestor, name), Symbol):
            return found
    return None


def owner_of(db: Database, path: str, member: str) -> Symbol | None:
    """The `Type` of a `Type.member` in a file. In Go it may be defined in another file."""
    file, name = source_file(db, path), member.rpartition(".")[0]
    found = names.resolve(db, file.language, path, FILE_SCOPE, name)[-1] if file and name else None
    return found if isinstance(found, Symbol) else None


@query
def _bases_in(db: Database, path: str) -> dict[str, tuple[Base, ...]]:
    found: dict[str, tuple[Base, ...]] = {}
    for reference in inputs.facts(db, path).references:
        if reference.role == "base":
            child = enclosing(db, path, reference.line, reference.column)
            if child and child.kind in TYPE_KINDS:
                parts = meanings(db, path).get((reference.origin, reference.name), (None,))
                found[child.name] = (*found.get(child.name, ()), Base(reference.name, parts[-1]))
    return found
