"""Follows a name through imports and re-exports to what it means."""

from collections.abc import Iterable

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.model import paths
from yanxi.model.facts import DECLARATION_ENDINGS, DEFAULT, EVERYTHING, WHOLE_UNIT
from yanxi.semantics.outlines import (
    Binding,
    exports_of,
    locate,
    member_unit,
    neighbours,
    outline,
    scope_of,
    shared_name,
    shared_names,
    stand_in_of,
    stars_passed_on,
    unit_files,
)
from yanxi.semantics.targets import External, Missing, Symbol, Target, Unit

_LONGEST_REEXPORT_CHAIN = 60
_MOST_PARTS_FOLLOWED = 100


@query
def lookup(db: Database, language: Language, unit: str, name: str) -> Target:
    """What a unit offers under a name. A re-export that is itself broken gives that `Missing`."""
    return _Search(db, language).in_unit(unit, name)


def resolve(db: Database, language: Language, path: str, origin: int, dotted: str) -> tuple[Target, ...]:
    """What each part of a dotted name in a file means, as far as that can be told."""
    first, *rest = dotted.split(".")
    search = _Search(db, language, remember=True)
    if origin >= 0:
        target = search.through(path, outline(db, path).imports[origin])
    else:
        target = search.in_file(path, first)
        if isinstance(target, Missing) and target.unit == path and not _is_exported(db, path, first):
            if language.is_builtin(first):
                target = External(first)
            elif rest and _binds_unknown_names(db, language, path):
                target = None
    targets = [target]
    for name in rest:
        if target is None or isinstance(target, Missing):
            break
        # Each part of an outside name repeats those before it, which a very long chain would make costly.
        target = search.member(target, name) if len(targets) < _MOST_PARTS_FOLLOWED else None
        targets.append(target)
    return tuple(targets)


def resolve_import(db: Database, language: Language, path: str, binding: Binding) -> Target:
    return _Search(db, language, remember=True).through(path, binding)


def member(db: Database, language: Language, owner: Target, name: str) -> Target:
    """A name inside a unit or a type. A type may inherit it, so it is never missing from one."""
    return owner if isinstance(owner, Missing) else _Search(db, language, remember=True).member(owner, name)


def _is_exported(db: Database, path: str, name: str) -> bool:
    """A name that a file lists among its exports is no built-in."""
    export = exports_of(db, path).get(name)
    return bool(export and export.local == name)


def _binds_unknown_names(db: Database, language: Language, path: str) -> bool:
    """The name that a third-party Go package gives itself can only be guessed from its path."""
    return any(
        locate(db, language, paths.parent(path), binding.source).kind not in ("project", "standard")
        for binding in outline(db, path).imports
        if binding.alias is None
    )


class _Search:
    """One question. It knows the names it is in the middle of, since re-exports may run in circles."""

    def __init__(self, db: Database, language: Language, remember: bool = False) -> None:
        self._db = db
        self._language = language
        self._remember = remember
        self._asking: set[tuple[str, str]] = set()
        self._answers: dict[tuple[str, str], Target] = {}

    def in_unit(self, unit: str, name: str) -> Target:
        db, language, key = self._db, self._language, (unit, name)
        if self._remember:
            return lookup(db, language, unit, name)
        if key in self._answers:
            return self._answers[key]
        if len(self._asking) > _LONGEST_REEXPORT_CHAIN:
            return None
        target: Target = Missing(unit, name)
        if key not in self._asking:
            self._asking.add(key)
            target = self._offered(unit, name)
            self._asking.remove(key)
        # Importing a package's own submodule rebinds the name of one that a star brought in.
        if target is None or isinstance(target, Missing | Unit):
            if child := member_unit(db, language, unit, name):
                target = Unit(child.unit) if child.kind == "project" else None
            elif language.is_predefined(name) and not isinstance(target, Unit):
                target = None
        self._answers[key] = target
        return target

    def in_file(self, path: str, name: str) -> Target:
        """What a top-level name means inside a file."""
        db, language = self._db, self._language
        scope = scope_of(db, language, path)
        own, open_ended = self._defined(path, name)
        if bindings := scope.named.get(name):
            meanings = {self.through(path, binding) for binding in bindings}
            # A name that is bound in several ways may be any of them.
            return meanings.pop() if len(meanings) == 1 and not own else own
        if own:
            return own
        return self._through_stars(path, scope.stars, name, None if open_ended else Missing(path, name))

    def through(self, path: str, binding: Binding) -> Target:
        location = locate(self._db, self._language, paths.parent(path), binding.source)
        if location.kind in ("opaque", "unresolved"):
            return None
        whole = Unit(location.unit) if location.kind == "project" else External(location.unit)
        target = whole if binding.name in ("", EVERYTHING) else self.member(whole, binding.name)
        if not binding.name and isinstance(whole, Unit):
            target = self._whole(whole.path)
        elif binding.name == DEFAULT and isinstance(whole, External):
            target = whole
        return None if binding.optional and isinstance(target, Missing) else target

    def member(self, owner: Target, name: str) -> Target:
        if isinstance(owner, Unit):
            return self.in_unit(owner.path, name)
        if isinstance(owner, External):
            return External(f"{owner.name}.{name}")
        if not isinstance(owner, Symbol):
            return None
        stand_in = stand_in_of(self._db, self._language, owner.path)
        if stand_in and stand_in.local == owner.name and name in exports_of(self._db, owner.path):
            return self.in_unit(owner.path, name)
        if stand_in or owner.kind in ("class", "interface", "type"):
            return self._defined(owner.path, f"{owner.name}.{name}")[0]
        return None

    def _whole(self, unit: str) -> Target:
        if not stand_in_of(self._db, self._language, unit):
            return Unit(unit)
        target = self.in_unit(unit, WHOLE_UNIT)
        return Unit(unit) if target is None or isinstance(target, Missing) else target

    def _defined(self, path: str, name: str) -> tuple[Symbol | None, bool]:
        if self._language.unit_is_folder:
            return shared_name(self._db, neighbours(self._db, self._language, path), name)
        file = outline(self._db, path)
        kind = file.defined.get(name)
        return Symbol(path, name, kind) if kind else None, file.open_ended

    def _offered(self, unit: str, name: str) -> Target:
        db, language = self._db, self._language
        files = unit_files(db, language, unit)
        if language.unit_is_folder or not files:
            symbols, open_ended = shared_names(db, files)
            return symbols.get(name) or (None if open_ended else Missing(unit, name))
        path = files[0]
        file = outline(db, path)
        if file.exports is None:
            target = self.in_file(path, name)
            return Missing(unit, name) if target == Missing(path, name) else target
        export = exports_of(db, path).get(name)
        if export is None:
            if path.endswith(DECLARATION_ENDINGS) and (name in file.defined or name == DEFAULT):
                return self._defined(path, name)[0]
            otherwise = None if file.open_ended else Missing(unit, name)
            return self._through_stars(path, stars_passed_on(db, language, path), name, otherwise)
        if export.origin >= 0:
            return self.through(path, file.imports[export.origin])
        if export.local == WHOLE_UNIT:
            return Unit(unit) if name == WHOLE_UNIT else self._whole(unit)
        first, *rest = export.local.split(".")
        target = self.in_file(path, first) if first else None
        for part in rest:
            target = target if isinstance(target, Missing) else self.member(target, part)
        return target

    def _through_stars(self, path: str, stars: Iterable[Binding], name: str, otherwise: Target) -> Target:
        db, language = self._db, self._language
        for star in reversed(tuple(stars)):
            location = locate(db, language, paths.parent(path), star.source)
            if location.kind != "project":
                otherwise = None
                continue
            files = () if language.unit_is_folder else unit_files(db, language, location.unit)
            listed = [outline(db, file).star_names for file in files]
            passes = name in listed[0] if listed and listed[0] is not None else None
            if passes or (passes is None and language.passes_through_star(name)):
                target = self.in_unit(location.unit, name)
                if target is None:
                    otherwise = None
                elif not isinstance(target, Missing):
                    return target
                elif passes or (target.unit != location.unit and otherwise is not None):
                    otherwise = target
        return otherwise
