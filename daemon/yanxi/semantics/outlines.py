"""The names that files and units spell out, and where their imports lead.

Nothing here holds a position, so an edit that only moves text stops at `outline`.
"""

from typing import NamedTuple

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language, Location
from yanxi.model import paths
from yanxi.model.facts import EVERYTHING, WHOLE_UNIT, DefinitionKind, Export
from yanxi.semantics import inputs
from yanxi.semantics.project_files import ProjectFiles
from yanxi.semantics.targets import Symbol


class Binding(NamedTuple):
    """An import without its position."""

    source: str
    name: str
    alias: str | None
    top_level: bool
    optional: bool


class Outline(NamedTuple):
    """The names in a file."""

    defined: dict[str, DefinitionKind]
    imports: tuple[Binding, ...]
    exports: tuple[Export, ...] | None
    star_names: tuple[str, ...] | None
    open_ended: bool


class Scope(NamedTuple):
    """What a file's top-level imports bind."""

    named: dict[str, tuple[Binding, ...]]
    stars: tuple[Binding, ...]


@query
def outline(db: Database, path: str) -> Outline:
    facts = inputs.facts(db, path)
    return Outline(
        {definition.name: definition.kind for definition in facts.definitions},
        tuple(Binding(i.source, i.name, i.alias, i.top_level, i.optional) for i in facts.imports),
        facts.exports,
        facts.star_names,
        facts.open_ended,
    )


@query
def locate(db: Database, language: Language, folder: str, source: str) -> Location:
    return language.locate(ProjectFiles(db), folder, source)


@query
def unit_files(db: Database, language: Language, unit: str) -> tuple[str, ...]:
    return language.unit_files(ProjectFiles(db), unit)


@query
def member_unit(db: Database, language: Language, unit: str, name: str) -> Location | None:
    return language.member_unit(ProjectFiles(db), unit, name)


def offered_names(db: Database, language: Language, unit: str) -> list[str]:
    """The names that a unit spells out, without those that come through a star."""
    names: list[str] = []
    for path in unit_files(db, language, unit):
        file = outline(db, path)
        if file.exports is not None:
            names += (export.name for export in file.exports if export.name not in (EVERYTHING, WHOLE_UNIT))
        else:
            names += (name for name in file.defined if "." not in name)
            names += () if language.unit_is_folder else scope_of(db, language, path).named
    return list(dict.fromkeys(names))


def through_stars(db: Database, language: Language, unit: str) -> list[str]:
    """A unit, and those of the project that it passes on wholesale, at any distance."""
    units = [unit]
    for each in units:
        units += (star for star in star_units(db, language, each) if star not in units)
    return units


def star_units(db: Database, language: Language, unit: str) -> list[str]:
    """The units of the project that a unit passes on wholesale."""
    bindings = (
        (path, star)
        for path in unit_files(db, language, unit)
        for star in stars_passed_on(db, language, path)
    )
    locations = (locate(db, language, paths.parent(path), star.source) for path, star in bindings)
    return [location.unit for location in locations if location.kind == "project"]


def stars_passed_on(db: Database, language: Language, path: str) -> tuple[Binding, ...]:
    """The imports whose every name a file offers as its own."""
    file = outline(db, path)
    if file.exports is not None:
        return tuple(file.imports[export.origin] for export in file.exports if export.name == EVERYTHING)
    return () if language.unit_is_folder else scope_of(db, language, path).stars


@query
def scope_of(db: Database, language: Language, path: str) -> Scope:
    named: dict[str, tuple[Binding, ...]] = {}
    stars = []
    file = outline(db, path)
    for binding in dict.fromkeys(file.imports):
        alias = binding.alias
        if alias is None:
            alias = locate(db, language, paths.parent(path), binding.source).name
        if binding.top_level and alias:
            named[alias] = (*named.get(alias, ()), binding)
        elif binding.top_level and binding.name == EVERYTHING and file.exports is None:
            stars.append(binding)
    return Scope(named, tuple(stars))


@query
def exports_of(db: Database, path: str) -> dict[str, Export]:
    return {export.name: export for export in outline(db, path).exports or ()}


@query
def stand_in_of(db: Database, language: Language, unit: str) -> Export | None:
    """The export that takes the place of the unit as a whole."""
    files = () if language.unit_is_folder else unit_files(db, language, unit)
    return exports_of(db, files[0]).get(WHOLE_UNIT) if files else None


@query
def neighbours(db: Database, language: Language, path: str) -> tuple[str, ...]:
    return language.scope_files(ProjectFiles(db), path)


@query
def shared_names(db: Database, files: tuple[str, ...]) -> tuple[dict[str, Symbol], bool]:
    """The definitions of files that share a scope, and whether there may be more."""
    outlined = [(path, outline(db, path)) for path in reversed(files)]
    symbols = {
        name: Symbol(path, name, kind) for path, file in outlined for name, kind in file.defined.items()
    }
    return symbols, any(file.open_ended for _, file in outlined)


@query
def shared_name(db: Database, files: tuple[str, ...], name: str) -> tuple[Symbol | None, bool]:
    """One name at a time, so that a new definition disturbs only the files that use it."""
    symbols, open_ended = shared_names(db, files)
    return symbols.get(name), open_ended
