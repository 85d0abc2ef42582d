"""What a file's imports and references lead to, and who uses what."""

from collections.abc import Iterator
from typing import NamedTuple

from yanxi.engine.database import Database, Index, query
from yanxi.languages.language import Location
from yanxi.model import paths
from yanxi.model.facts import EVERYTHING, FILE_SCOPE, Definition, Import, Reference
from yanxi.model.positions import Span
from yanxi.semantics import inputs, names, outlines
from yanxi.semantics.modules import read_files, source_file
from yanxi.semantics.targets import External, Missing, Symbol, Target, Unit

_Name = tuple[int, str]
"""A reference's origin and dotted name."""
_Meanings = dict[_Name, tuple[Target, ...]]

_MOST_NAMES_IN_ONE_SHARE = 100
_SHARES = 8


class Link(NamedTuple):
    """Where one import leads."""

    location: Location
    """The unit that it loads: for `from package import submodule`, the submodule."""
    target: Target


class Use(NamedTuple):
    """One name in the source, and what it means."""

    span: Span
    target: Target
    site: Import | Reference
    is_last: bool
    """Whether it ends its dotted name, and so is the thing called or assigned to."""


@query
def links(db: Database, path: str) -> tuple[Link, ...]:
    """One for each of the file's imports, in their order."""
    file = source_file(db, path)
    if file is None:
        return ()
    found = []
    for binding in outlines.outline(db, path).imports:
        location = outlines.locate(db, file.language, paths.parent(path), binding.source)
        if location.kind == "project" and binding.name not in ("", EVERYTHING):
            location = outlines.member_unit(db, file.language, location.unit, binding.name) or location
        found.append(Link(location, names.resolve_import(db, file.language, path, binding)))
    return tuple(found)


def imports_of(db: Database, path: str) -> Iterator[tuple[Import, Link]]:
    """The imports that are written out, with their positions."""
    pairs = zip(inputs.facts(db, path).imports, links(db, path), strict=False)
    return ((item, link) for item, link in pairs if not item.implied)


@query
def meanings(db: Database, path: str) -> _Meanings:
    """For each `(origin, name)` among the file's references, what its parts mean."""
    shares = _referenced(db, path)
    if len(shares) == 1:
        return _resolved(db, path, shares[0])
    found: _Meanings = {}
    for index in range(len(shares)):
        found |= _meanings_of_share(db, path, index)
    return found


@query
def targets(db: Database, path: str) -> frozenset[Target]:
    """All that the file's imports and references lead to."""
    imported = (link.target for link in links(db, path))
    return frozenset(imported).union(*meanings(db, path).values())


def uses(db: Database, path: str, wanted: frozenset[Target] | set[Target]) -> Iterator[Use]:
    """Each place where the file names one of some targets: first the imports, then the references."""
    if not wanted:
        return
    for item, link in imports_of(db, path):
        if link.target in wanted:
            yield Use(item.name_span or item.span, link.target, item, True)
    chains = {key: parts for key, parts in meanings(db, path).items() if not wanted.isdisjoint(parts)}
    dotted_names = {name for _, name in chains}
    for reference in inputs.facts(db, path).references if chains else ():
        if reference.name in dotted_names:
            for index, target in enumerate(chains.get((reference.origin, reference.name), ())):
                if target in wanted:
                    is_last = index == reference.name.count(".")
                    yield Use(reference.part_span(index), target, reference, is_last)


def definition(db: Database, symbol: Symbol) -> Definition | None:
    return definitions(db, symbol.path).get(symbol.name)


@query
def definitions(db: Database, path: str) -> dict[str, Definition]:
    """By name. Of several with one name, such as overloads, the last."""
    return {found.name: found for found in inputs.facts(db, path).definitions}


def _foreign_targets(db: Database, path: str) -> dict[Symbol | Unit, bool]:
    return {
        target: True
        for target in targets(db, path)
        if isinstance(target, Symbol | Unit) and target.path != path
    }


users = Index(read_files.groups, _foreign_targets)
"""The other files that name a symbol or a unit."""


@query
def missing(db: Database, path: str) -> frozenset[Target]:
    return frozenset(target for target in targets(db, path) if isinstance(target, Missing))


@query
def externals(db: Database, path: str) -> frozenset[External]:
    return frozenset(target for target in targets(db, path) if isinstance(target, External))


@query
def _referenced(db: Database, path: str) -> tuple[tuple[_Name, ...], ...]:
    """A long file's names are dealt into shares, so that using one more resolves only its share again."""
    references = inputs.facts(db, path).references
    used = {(use.origin, use.name) for use in references if use.origin >= FILE_SCOPE}
    shares: list[list[_Name]] = [[] for _ in range(_SHARES if len(used) > _MOST_NAMES_IN_ONE_SHARE else 1)]
    for name in sorted(used):
        shares[hash(name) % len(shares)].append(name)
    return tuple(map(tuple, shares))


@query
def _share(db: Database, path: str, index: int) -> tuple[_Name, ...]:
    shares = _referenced(db, path)
    return shares[index] if index < len(shares) else ()


@query
def _meanings_of_share(db: Database, path: str, index: int) -> _Meanings:
    return _resolved(db, path, _share(db, path, index))


def _resolved(db: Database, path: str, used: tuple[_Name, ...]) -> _Meanings:
    file = source_file(db, path)
    return {name: names.resolve(db, file.language, path, *name) for name in used} if file else {}
