"""Where a definition is used, and what it calls. What rests on a name alone is marked as a guess."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from yanxi.engine.database import Database, Index, query
from yanxi.model.facts import FILE_SCOPE, OWN_TYPE, UNKNOWN_RECEIVER, Reference, Role
from yanxi.semantics import inputs
from yanxi.semantics.inheritance import TYPE_KINDS, inherited, lineage, owner_of
from yanxi.semantics.links import meanings, users, uses
from yanxi.semantics.modules import read_files, source_file
from yanxi.semantics.symbols import bucket, enclosing, named, own_name
from yanxi.semantics.targets import Symbol, Target, Unit

_CONSTRUCTORS = ("__init__", "__new__", "constructor")


class Site(NamedTuple):
    """One use of a definition."""

    path: str
    line: int
    column: int
    role: Role
    within: Symbol | None
    """None at the top level of the file."""
    target: Symbol
    is_guess: bool = False


class Callee(NamedTuple):
    line: int
    written: str
    target: Target
    guesses: tuple[Symbol, ...] = ()
    """The members of that name, where the receiver's type is unknown."""


class _Member(NamedTuple):
    """What a reference means where imports alone do not tell."""

    target: Symbol | None
    receiver: Symbol | None
    """The type of `self`, whose subclasses may override the member."""
    is_open: bool
    """Whether it may be any member of that name."""


def sites_of(db: Database, wanted: Collection[Symbol], with_guesses: bool = True) -> list[Site]:
    """The uses of some definitions, in order of place. An import is no use."""
    found = [*_named_sites(db, wanted), *_member_sites(db, wanted, with_guesses), *_constructions(db, wanted)]
    return sorted(set(found), key=lambda site: (*site[:3], site.target.name))


def callees_of(db: Database, symbol: Symbol) -> Iterator[Callee]:
    """The calls in a definition's body, in source order."""
    path, facts = symbol.path, inputs.facts(db, symbol.path)
    bodies = [
        range(each.span.line, each.end_line + 1) for each in facts.definitions if each.name == symbol.name
    ]
    for index, reference in enumerate(facts.references):
        if reference.role != "call" or not any(reference.line in body for body in bodies):
            continue
        within = enclosing(db, path, reference.line, reference.column)
        if not within or not f"{within.name}.".startswith(f"{symbol.name}."):
            continue
        member = _member(db, path, index)
        target = member.target or meanings(db, path).get((reference.origin, reference.name), (None,))[-1]
        name = own_name(reference.name)
        candidates = named(db, name) if member.is_open or (member.receiver and not target) else ()
        guesses = (
            each for each in candidates if each.name.endswith(f".{name}") and _may_call(db, path, each)
        )
        yield Callee(
            reference.part_span(reference.name.count(".")).line, reference.name, target, tuple(guesses)
        )


def _named_sites(db: Database, wanted: Collection[Symbol]) -> Iterator[Site]:
    by_file: dict[str, set[Target]] = {}
    for symbol in wanted:
        for path in (symbol.path, *users(db, symbol)):
            by_file.setdefault(path, set()).add(symbol)
    for path, symbols in by_file.items():
        for use in uses(db, path, symbols):
            if isinstance(use.site, Reference) and isinstance(use.target, Symbol):
                line, column = use.span.line, use.span.column
                role = use.site.role if use.is_last else "read"
                yield Site(path, line, column, role, enclosing(db, path, line, column), use.target)


def _member_sites(db: Database, wanted: Collection[Symbol], with_guesses: bool) -> Iterator[Site]:
    by_file: dict[str, set[Symbol]] = {}
    for symbol in wanted:
        for path in _member_users(db, bucket(own_name(symbol.name))) if "." in symbol.name else ():
            by_file.setdefault(path, set()).add(symbol)
    for path, symbols in by_file.items():
        yield from _member_sites_in(db, path, frozenset(symbols), with_guesses)


@query
def _member_sites_in(
    db: Database, path: str, wanted: frozenset[Symbol], with_guesses: bool
) -> tuple[Site, ...]:
    """Remembered, so that asking again after a save reads only the saved file."""
    by_name: dict[str, list[Symbol]] = {}
    for symbol in wanted:
        by_name.setdefault(own_name(symbol.name), []).append(symbol)
    endings, found = tuple(by_name), []
    for index, reference in enumerate(inputs.facts(db, path).references):
        if not reference.name.endswith(endings) or own_name(reference.name) not in by_name:
            continue
        member = _member(db, path, index)
        for symbol in by_name[own_name(reference.name)]:
            is_guess = member.target != symbol
            if not is_guess or (with_guesses and _may_mean(db, path, reference, member, symbol)):
                span = reference.part_span(reference.name.count(".") if not reference.parts else -1)
                within = enclosing(db, path, span.line, span.column)
                found.append(Site(path, span.line, span.column, reference.role, within, symbol, is_guess))
    return tuple(found)


def _constructions(db: Database, wanted: Collection[Symbol]) -> Iterator[Site]:
    """Calling a class calls its constructor, and so does calling a subclass that has none of its own."""
    for symbol in (each for each in wanted if own_name(each.name) in _CONSTRUCTORS):
        owner = owner_of(db, symbol.path, symbol.name)
        seen: set[Symbol] = set()
        classes = {owner} if owner else set()
        while classes:
            seen |= classes
            found = list(_named_sites(db, classes))
            yield from (site._replace(target=symbol) for site in found if site.role == "call")
            children = {site.within for site in found if site.role == "base" and site.within} - seen
            classes = {each for each in children if inherited(db, each, own_name(symbol.name)) == symbol}


def _member(db: Database, path: str, index: int) -> _Member:
    references = inputs.facts(db, path).references
    reference = references[index]
    name = own_name(reference.name)
    if reference.origin == OWN_TYPE:
        owner = owner_of(db, path, reference.name)
        found = inherited(db, owner, name) if owner else None
        return _Member(found, owner, owner is None)
    if reference.origin == UNKNOWN_RECEIVER:
        if index and _follows_super(references[index - 1], reference):
            within = enclosing(db, path, reference.line, reference.column)
            if within and (owner := owner_of(db, path, within.name)):
                return _Member(inherited(db, owner, name, skip_own=True), None, False)
        return _Member(None, None, True)
    parts = meanings(db, path).get((reference.origin, reference.name), ())
    if "." not in reference.name or not parts or parts[-1] is not None:
        return _Member(None, None, False)
    holder = parts[-2] if len(parts) > max(reference.name.count("."), 1) else None
    if isinstance(holder, Symbol) and holder.kind in TYPE_KINDS:
        return _Member(inherited(db, holder, name), None, False)
    return _Member(None, None, not isinstance(holder, Unit))


def _follows_super(before: Reference, method: Reference) -> bool:
    return (before.name, before.line, before.column + len("super().")) == (
        "super",
        method.line,
        method.column,
    )


def _may_mean(db: Database, path: str, reference: Reference, member: _Member, symbol: Symbol) -> bool:
    if reference.role != "call":
        return False
    if member.is_open:
        return _may_call(db, path, symbol)
    owner = owner_of(db, symbol.path, symbol.name) if member.receiver else None
    # A mixin calls members that it gets from whatever it is mixed with.
    return bool(owner and (member.receiver in lineage(db, owner) or _is_mixed_in(db, member, owner)))


def _is_mixed_in(db: Database, member: _Member, owner: Symbol) -> bool:
    if member.target or not member.receiver:
        return False
    children = (site.within for site in _named_sites(db, [member.receiver]) if site.role == "base")
    return any(child and owner in lineage(db, child) for child in children)


def _may_call(db: Database, path: str, symbol: Symbol) -> bool:
    here, there = source_file(db, path), source_file(db, symbol.path)
    return bool(here and there and here.language.family == there.language.family)


def _member_buckets(db: Database, path: str) -> dict[int, bool]:
    references = inputs.facts(db, path).references
    spelt = {each.name for each in references if each.origin < FILE_SCOPE}
    spelt.update(name for (_, name), parts in meanings(db, path).items() if "." in name and parts[-1] is None)
    return {bucket(own_name(name)): True for name in spelt}


_member_users = Index(read_files.groups, _member_buckets)
"""The files that may use a member without an import that leads to it."""
