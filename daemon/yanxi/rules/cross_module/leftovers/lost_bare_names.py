"""Finds the names that a file no longer defines or imports but still uses unqualified.

`symbol-missing` reports those that are proved broken, and `name-removed` the others.
"""

from yanxi.engine.database import Database, query
from yanxi.languages.language import Language
from yanxi.semantics import inputs
from yanxi.semantics.added_names import is_added_from_outside
from yanxi.semantics.baseline import baseline_facts
from yanxi.semantics.changes import changes_in
from yanxi.semantics.lookups import summary
from yanxi.semantics.targets import External, Missing
from yanxi.semantics.uses import names_target
from yanxi.syntax.summaries import Item


@query
def lost_bare_names(db: Database, language: Language, path: str) -> dict[str, bool]:
    """Each name, with whether its uses are proved broken. The runtime's known globals are left out."""
    changes = changes_in(db, path)
    lost = {}
    for name in (*changes.removed, *changes.removed_imports):
        if "." in name or language.is_known_global(name) or not names_target(db, path, External(name)):
            continue
        facts = inputs.facts(db, path)
        # `import json` gives the same outside name as a bare `json` does.
        if any(name in (item.alias, item.source) for item in facts.imports if item.top_level):
            continue
        if not is_added_from_outside(db, language, Missing(path, name)):
            # A bundler may import a name by itself, and a script shares its names with the other scripts.
            may_be_ambient = name in changes.removed_imports or not (facts.imports or facts.summary.exports)
            may_be_defined = language.may_be_global(name) or (language.has_ambient_names and may_be_ambient)
            lost[name] = not may_be_defined
    return lost


def lost_parameters(db: Database, language: Language, path: str) -> set[str]:
    """Those that a function has lost and the file still names, though it had no other use for the name."""
    declared, old = summary(db, path), baseline_facts(db, path)
    lost: set[str] = set()
    for name, before in changes_in(db, path).changed.items():
        lost |= _parameter_names(before) - _parameter_names(declared.items_by_name[name])
    lost = {name for name in lost if names_target(db, path, External(name))}
    lost = {name for name in lost if not language.is_known_global(name)}
    if not lost or old is None:
        return set()
    accesses = (access for body in old.bodies for access in body.decode().accesses)
    global_names = {access.name for access in accesses if access.kind == "name"}
    return lost.difference(global_names, declared.imports_by_alias)


def _parameter_names(items: list[Item]) -> set[str]:
    return {parameter.name for item in items for parameter in item.parameters or () if parameter.name}
