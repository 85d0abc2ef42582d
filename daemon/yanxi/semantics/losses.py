"""Whether a name that a unit's source lacks is really lost, and which files must once have defined it."""

from collections.abc import Iterable, Iterator

from yanxi.engine.database import Database, Index, query
from yanxi.languages.language import Language
from yanxi.model.facts import Reference
from yanxi.semantics import outlines
from yanxi.semantics.links import Use, externals, missing, targets, uses
from yanxi.semantics.modules import read_files, source_file
from yanxi.semantics.symbols import enclosing
from yanxi.semantics.targets import External, Missing, Symbol, Target

# A Python function that has both can give names to the module that it is called from.
_SETS_A_NAME = External("setattr")
_FINDS_A_MODULE = frozenset(map(External, ("sys.modules", "inspect.getmodule")))
# A loader of plugins has this one and `setattr` too, so it counts only as `setattr(import_module(...), ...)`.
_LOADS_A_MODULE = External("importlib.import_module")
_RUN_BY_USING_THE_CLASS = ("__init__", "__new__", "__call__", "__init_subclass__")


def is_added_from_outside(db: Database, language: Language, target: Missing) -> bool:
    """Whether another file may give the unit this name at run time, which Go does not allow."""
    return not language.unit_is_folder and (
        bool(_assigners(db, target)) or may_be_given_names(db, language, target.unit)
    )


@query
def may_be_given_names(db: Database, language: Language, unit: str) -> bool:
    return language.family == "python" and any(
        _runs_a_giver(db, path) for path in _files_behind(db, language, unit)
    )


def stranded_names(db: Database, language: Language, path: str) -> set[Target]:
    """The bare names in a file that it does not define, though other files still ask it for them.

    By itself such a name may be a global. The importers show that a rename or a deletion left it behind.
    """
    asked = {name for names in _askers(db, path).values() for name in names}
    return {External(name) for name in asked if not is_added_from_outside(db, language, Missing(path, name))}


@query
def _runs_a_giver(db: Database, path: str) -> bool:
    """Whether loading a file does, as a decorator, a base class or a plain call."""
    givers: set[Target] = {
        target
        for target in targets(db, path)
        if isinstance(target, Symbol) and target in _givers(db, target.path)
    }
    calls = (use for use in uses(db, path, givers) if isinstance(use.site, Reference))
    places = (enclosing(db, path, use.span.line, use.span.column) for use in calls)
    return any(within is None or within.kind not in ("function", "method") for within in places)


@query
def _givers(db: Database, path: str) -> frozenset[Symbol]:
    """The functions and classes of a file that set attributes on a module which they look up."""

    def holding(found: Iterable[Use]) -> set[Symbol]:
        places = (enclosing(db, path, use.span.line, use.span.column) for use in found)
        return {within for within in places if within}

    if _SETS_A_NAME not in externals(db, path):
        return frozenset()
    settings = list(uses(db, path, {_SETS_A_NAME}))
    first_arguments = {(use.span.line, use.span.end_column + 1) for use in settings}
    loads = (
        use
        for use in uses(db, path, {_LOADS_A_MODULE})
        if isinstance(use.site, Reference) and (use.site.line, use.site.column) in first_arguments
    )
    functions = holding(settings) & holding([*uses(db, path, _FINDS_A_MODULE), *loads])
    members = (function.name.rpartition(".") for function in functions)
    classes = (Symbol(path, owner, "class") for owner, _, name in members if name in _RUN_BY_USING_THE_CLASS)
    return frozenset(functions.union(classes))


def _files_behind(db: Database, language: Language, unit: str) -> Iterator[str]:
    for each in outlines.through_stars(db, language, unit):
        yield from outlines.unit_files(db, language, each)


def _assigned_from_outside(db: Database, path: str) -> dict[Target, bool]:
    """The names that a file adds to another, as in `settings.DEBUG = True`."""
    return {
        use.target: True
        for use in uses(db, path, missing(db, path))
        if isinstance(use.site, Reference) and use.site.role == "write" and use.is_last
    }


def _asked_in_vain(db: Database, path: str) -> dict[str, set[str]]:
    """The names that a file counts on and does not get, by the file that lacks them and yet uses them."""
    file, asked = source_file(db, path), dict[str, set[str]]()
    if file and not file.language.unit_is_folder:
        needed = {use.target for use in uses(db, path, missing(db, path)) if not use.site.optional}
        for target in (target for target in needed if isinstance(target, Missing)):
            for other in _files_behind(db, file.language, target.unit):
                if _is_unbound(db, file.language, other, target.name):
                    asked.setdefault(other, set()).add(target.name)
    return asked


def _is_unbound(db: Database, language: Language, path: str, name: str) -> bool:
    if External(name) not in targets(db, path) or language.may_be_global(name):
        return False
    return all(name not in (each.alias, each.source) for each in outlines.outline(db, path).imports)


_assigners = Index(read_files.groups, _assigned_from_outside)
_askers = Index(read_files.groups, _asked_in_vain)
